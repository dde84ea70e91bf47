#include "verify/adapt/paths.h"

#include "verify/adapt/walk.h"
#include "verify/common/words.h"

#define PATH_MEMBERS                                                                               \
    "path join dirname abspath realpath expanduser normpath basename getcwd Path home cwd parent " \
    "parents resolve absolute joinpath exists isfile"

static void excuse_path_words(Rewrite *rewrite, const Node *expression)
{
    FOR_EACH_NODE (node, expression) {
        if (node->field == FIELD_ATTRIBUTE && words_contain(PATH_MEMBERS, node->name))
            rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, node->start, node->end);
        if (node_means(rewrite->names, node, "builtins.__file__"))
            rewrite_excuse(rewrite, RULE_DRIVER, node->start, node->end);
    }
}

static bool builds_path(const Rewrite *rewrite, const Node *expression)
{
    FOR_EACH_NODE (node, expression) {
        const Symbol *symbol = names_symbol(rewrite->names, node);
        const Node *value = symbol ? binding_value(symbol->bindings->pdata[0]) : NULL;
        if (node_means(rewrite->names, node, PATH_FUNCTIONS " builtins.__file__") ||
            (value && rewrite->removed[value->start]))
            return true;
    }
    return false;
}

/* The price file is always there. */
static void rewrite_tests(Rewrite *rewrite, GHashTable *variables)
{
    FOR_EACH_NODE (node, rewrite->tree->root) {
        if (node->kind != NODE_CALL || node_is_in_class(node))
            continue;
        const Node *tested =
            node_means(rewrite->names, node->first, PATH_TESTS)     ? call_arguments(node)
            : g_strcmp0(attribute_name(node->first), "exists") == 0 ? node->first->first
                                                                    : NULL;
        if (tested && g_hash_table_contains(variables, names_symbol(rewrite->names, tested))) {
            excuse_path_words(rewrite, node->first);
            rewrite_node(rewrite, node, "bool(1)");
        }
    }
}

static int by_position(const void *a, const void *b)
{
    return (int)(*(const Node *const *)a)->start - (int)(*(const Node *const *)b)->start;
}

void rewrite_path(Rewrite *rewrite, const Node *path)
{
    g_autoptr(GPtrArray) origins = trace_origins(rewrite->names, path);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(origins, by_position);
    FOR_EACH_POINTER (const Node, origin, origins) {
        FOR_EACH_NODE (node, origin)
            if (names_symbol(rewrite->names, node))
                g_hash_table_add(variables, (void *)names_symbol(rewrite->names, node));
        const Node *value = origin->kind == NODE_EXPRESSION_STATEMENT
                                ? node_child(origin->first, FIELD_RIGHT)
                                : NULL;
        if (value && builds_path(rewrite, value))
            rewrite_node(rewrite, value, "str()");
        if (value || origin == path)
            excuse_path_words(rewrite, origin);
    }
    rewrite_tests(rewrite, variables);
}
