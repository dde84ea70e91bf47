#include "verify/adapt/paths.h"

#include "verify/checks/walk.h"
#include "verify/common/words.h"

#define PATH_FUNCTIONS                                                                             \
    "os.path.join os.path.dirname os.path.abspath os.path.realpath os.path.expanduser "            \
    "os.path.normpath os.path.basename os.getcwd pathlib.Path pathlib.Path.home pathlib.Path.cwd"
#define PATH_TESTS "os.path.exists os.path.isfile"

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
        if (node->kind != NODE_CALL || node_is_in_strategy(node))
            continue;
        const Node *tested =
            node_means(rewrite->names, node->first, PATH_TESTS)     ? call_arguments(node)
            : g_strcmp0(attribute_name(node->first), "exists") == 0 ? node->first->first
                                                                    : NULL;
        if (tested && g_hash_table_contains(variables, names_symbol(rewrite->names, tested)))
            rewrite_node(rewrite, node, "bool(1)");
    }
}

static int by_position(const void *a, const void *b)
{
    return (int)(*(const Node *const *)a)->start - (int)(*(const Node *const *)b)->start;
}

void rewrite_empty(Rewrite *rewrite, const Node *value)
{
    const Symbol *symbol = names_symbol(rewrite->names, value->parent->first);
    if (symbol)
        g_hash_table_add(rewrite->emptied, (void *)symbol);
    rewrite_node(rewrite, value, "str()");
}

void rewrite_path(Rewrite *rewrite, const Node *path)
{
    g_autoptr(GPtrArray) origins = trace_origins(rewrite->names, rewrite->members, path);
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
            rewrite_empty(rewrite, value);
    }
    rewrite_tests(rewrite, variables);
}
