#include "verify/adapt/parameters.h"

#include <string.h>

#include "base/text.h"
#include "verify/checks/walk.h"
#include "verify/syntax/parse.h"

enum {
    MOST_LISTED = 40,
};

/* The strategy in each of the script's backtests, or NULL where it is not a plain name. */
static GPtrArray *find_tested(const Script *script)
{
    GPtrArray *tested = g_ptr_array_new();
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        if (node->kind != NODE_CALL ||
            !node_means(script->names, node->first, "rbi.backtest rbi.backtest_fractional"))
            continue;
        const Node *second = call_arguments(node) ? call_arguments(node)->next : NULL;
        g_ptr_array_add(tested, (void *)second);
    }
    return tested;
}

/* Adds the classes that `node` names. Returns false if it could be any other. */
static bool add_named(const Script *script, const Node *node, GPtrArray *classes, GHashTable *seen)
{
    if (node && !names_may_be_own(script->names, node))
        return true; /* the library's classes have no parameters */
    const Symbol *symbol = node ? names_symbol(script->names, node) : NULL;
    if (!symbol || !g_hash_table_add(seen, (void *)symbol))
        return symbol != NULL;
    FOR_EACH_POINTER (const Node, binding, symbol->bindings) {
        if (binding->parent->kind != NODE_CLASS)
            return false;
        g_ptr_array_add(classes, binding->parent);
    }
    return true;
}

/* Returns the classes that may be tested, then their bases; or NULL if that may be any. */
static GPtrArray *find_classes(const Script *script, const char *strategy)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    g_autoptr(GPtrArray) tested = strategy ? g_ptr_array_new() : find_tested(script);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Node, node, script->tree->nodes)
        if (class_may_be_strategy(node) && tested->len == 0 &&
            (!strategy || g_str_equal(node->first->name, strategy)))
            g_ptr_array_add(classes, (void *)node);
    for (guint i = 0; i < tested->len; i++)
        if (!add_named(script, tested->pdata[i], classes, seen))
            return NULL;
    FOR_EACH_POINTER (const Node, class, classes) {
        const Node *bases = node_child(class, FIELD_SUPERCLASSES);
        for (const Node *base = bases ? bases->first : NULL; base; base = base->next)
            if (!add_named(script, base, classes, seen))
                return NULL;
    }
    return classes->len > 0 ? g_steal_pointer(&classes) : NULL;
}

/* Returns an object whose keys are the names. A NULL `classes` stands for all. */
static json_t *find_parameters(const Script *script, const GPtrArray *classes)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (guint i = 0; classes && i < classes->len; i++)
        g_hash_table_add(owners, classes->pdata[i]);
    json_t *known = json_object();
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        const Node *owner =
            occurrence->binds && occurrence->symbol ? occurrence->symbol->owner : NULL;
        if (node_is(owner, NODE_CLASS) && node->parent->kind != NODE_FUNCTION &&
            *node->name != '_' && (!classes || g_hash_table_contains(owners, owner)))
            json_object_set_new(known, node->name, json_true());
    }
    return known;
}

bool parameters_check(const char *code, const char *strategy, const json_t *params, GError **error)
{
    g_autoptr(Verdict) unused = verdict_new();
    g_autoptr(Tree) tree = json_object_size(params) ? tree_parse(code, strlen(code), unused) : NULL;
    if (!tree)
        return true;
    g_autoptr(Script) script = script_new(tree);
    g_autoptr(GPtrArray) classes = find_classes(script, strategy);
    g_autoptr(json_t) known = find_parameters(script, classes);
    const Node *first = classes ? classes->pdata[0] : NULL;
    bool is_one = first && (strategy || classes->len == 1);
    FOR_EACH_MEMBER (name, value, params)
        /* The driver may give a class more, as in `Cross.period = 5`. */
        if (!json_object_get(known, name) && !g_hash_table_contains(script->stored, name))
            return parameters_refuse(is_one ? first->first->name : "the strategy", name, known,
                                     error);
    return true;
}

bool parameters_refuse(const char *strategy, const char *name, const json_t *known, GError **error)
{
    Spelling spelling = {.wrong = name};
    g_autoptr(GString) list = g_string_new(NULL);
    int count = 0;
    FOR_EACH_MEMBER (key, value, known) {
        spelling_consider(&spelling, key);
        if (count++ <= MOST_LISTED)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "it has: ",
                                   count > MOST_LISTED ? "…" : EXCERPT(key, 60));
    }
    g_autofree char *guess =
        *spelling.best ? g_strdup_printf("; did you mean %s?", EXCERPT(spelling.best, 60)) : NULL;
    return error_set(error, ERROR_INPUT, "%s has no parameter named %s%s\n%s",
                     EXCERPT(strategy, 60), EXCERPT(name, 60), guess ?: "",
                     list->len ? list->str : "make the value a class attribute to set it");
}
