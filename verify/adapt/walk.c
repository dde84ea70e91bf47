#include "verify/adapt/walk.h"

#include "verify/common/words.h"

const Node *walk_next(const Node *node, const Node *top)
{
    if (node->first)
        return node->first;
    while (node != top && !node->next)
        node = node->parent;
    return node == top ? NULL : node->next;
}

bool node_is_in_class(const Node *node)
{
    while (node && node->kind != NODE_CLASS)
        node = node->parent;
    return node != NULL;
}

bool node_means(const Names *names, const Node *node, const char *libraries)
{
    const char *library = names_library(names, node);
    return words_contain(libraries, library) && names_is(names, node, library);
}

const Node *call_first_argument(const Node *call, const char *keyword)
{
    const Node *argument = call_arguments(call);
    if (argument && argument->kind != NODE_KEYWORD_ARGUMENT)
        return argument->kind == NODE_DOUBLE_SPLAT ? NULL : argument;
    while (argument && (argument->kind != NODE_KEYWORD_ARGUMENT ||
                        g_strcmp0(argument->first->name, keyword) != 0))
        argument = argument->next;
    return argument;
}

typedef struct {
    const Names *names;
    GPtrArray *origins;
    GHashTable *seen; /* nodes, symbols, and the reads of functions */
} Trace;

static void add_origin(Trace *trace, const Node *node)
{
    if (node && g_hash_table_add(trace->seen, (void *)node))
        g_ptr_array_add(trace->origins, (void *)node);
}

/* A parameter takes its value from the calls of its function. */
static void add_callers(Trace *trace, const Node *function)
{
    const Symbol *symbol = names_symbol(trace->names, node_child(function, FIELD_NAME));
    if (!symbol || !g_hash_table_add(trace->seen, symbol->reads))
        return;
    for (guint i = 0; i < symbol->reads->len; i++)
        add_origin(trace, node_child(node_call(symbol->reads->pdata[i]), FIELD_ARGUMENTS));
}

static void add_bindings(Trace *trace, const Symbol *symbol)
{
    for (guint i = 0; i < symbol->bindings->len; i++) {
        const Node *binding = symbol->bindings->pdata[i], *statement = node_statement(binding);
        bool is_function = statement->kind == NODE_FUNCTION;
        if (is_function && binding->parent != statement)
            add_callers(trace, statement);
        else if (is_function || statement->kind == NODE_EXPRESSION_STATEMENT)
            add_origin(trace, statement);
        else if (statement->kind == NODE_FOR)
            add_origin(trace, node_child(statement, FIELD_RIGHT));
    }
}

GPtrArray *trace_origins(const Names *names, const Node *expression)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {names, g_ptr_array_new(), seen};
    add_origin(&trace, expression);
    FOR_EACH_POINTER (const Node, origin, trace.origins) {
        FOR_EACH_NODE (node, origin) {
            const Symbol *symbol =
                names_occurrence(names, node)->reads ? names_symbol(names, node) : NULL;
            if (symbol && g_hash_table_add(seen, (void *)symbol))
                add_bindings(&trace, symbol);
        }
    }
    return trace.origins;
}
