/* Drops what no backtest depends on: charts, saving, and what reads the results. */
#include "verify/adapt/harmless.h"
#include "verify/adapt/rewrite.h"
#include "verify/checks/places.h"
#include "verify/checks/walk.h"

enum {
    MOST_STEPS = 200000, /* of following values to their uses; past them, statements stay */
    MOST_HOPS = 20,      /* the same, from variable to variable */
};

typedef struct {
    Rewrite *rewrite;
    GHashTable *results; /* the variables that, so far, hold results or charts */
    GHashTable *ends;    /* block → the byte after which none of it runs */
    GHashTable *followed;
    int steps;
} Output;

typedef bool Test(const Output *output, const Node *node);

/* Looks at what the statement itself evaluates, and not into its blocks. */
static bool has(const Output *output, const Node *node, Test *test)
{
    if (node->kind == NODE_BLOCK)
        return false;
    bool found = !output->rewrite->removed[node->start] && test(output, node);
    for (const Node *child = node->first; child && !found; child = child->next)
        found = has(output, child, test);
    return found;
}

/* The row of a name that the gate would refuse. */
static const Harmless *row_of(const Output *output, const Node *node)
{
    const Names *names = output->rewrite->names;
    const char *library = names_library(names, node), *method = attribute_name(node);
    const Permission *permission = policy_library(library);
    if (harmless_library(library))
        return permission && permission->use != USE_REFUSED ? NULL : harmless_library(library);
    if (permission_is(method ? policy_attribute(method) : NULL, USE_TO_TEXT))
        return node_call(node) && place_argument(node_call(node)) ? harmless_method(method) : NULL;
    return method && !g_hash_table_contains(output->rewrite->script->methods, method)
               ? harmless_method(method)
               : NULL;
}

static bool reads_from(const Output *output, GHashTable *variables, const Node *node)
{
    const Names *names = output->rewrite->names;
    return names_occurrence(names, node)->reads &&
           g_hash_table_contains(variables, names_symbol(names, node));
}

static bool shows(const Output *output, const Node *node)
{
    const Harmless *row = row_of(output, node);
    return (row && row->effect != EFFECT_READS) || reads_from(output, output->results, node);
}

static bool takes_input(const Output *output, const Node *node)
{
    const Harmless *row = row_of(output, node);
    return (row && row->effect == EFFECT_READS) ||
           reads_from(output, output->rewrite->emptied, node);
}

static bool has_finding(const Output *output, const Node *node)
{
    return output->rewrite->found[node->start];
}

static bool acts(const Output *output G_GNUC_UNUSED, const Node *node)
{
    return node->kind == NODE_CALL || node->kind == NODE_WALRUS || node->kind == NODE_YIELD;
}

static bool calls_own_code(const Output *output, const Node *node)
{
    const Rewrite *rewrite = output->rewrite;
    return node_call(node) &&
           (node->name ? !names_library(rewrite->names, node)
                       : attribute_name(node) &&
                             g_hash_table_contains(rewrite->script->methods, attribute_name(node)));
}

static bool never_runs(const Output *output, const Node *node)
{
    for (const Node *block = node->parent; block && block->kind != NODE_FUNCTION;
         block = block->parent) {
        guint end = GPOINTER_TO_UINT(g_hash_table_lookup(output->ends, block));
        if (end && node->start >= end)
            return true;
    }
    return false;
}

static bool must_stay(const Output *output, const Node *statement)
{
    const Rewrite *rewrite = output->rewrite;
    FOR_EACH_NODE (node, statement)
        if (node->kind == NODE_CLASS || node->kind == NODE_FUNCTION || node_is_import(node) ||
            rewrite_run_method(rewrite, node) ||
            (node->kind == NODE_CALL && node_means(rewrite->names, node->first, BACKTEST)))
            return true;
    return false;
}

static bool is_only_shown(Output *output, const Node *statement, int hops);

static bool are_uses_only_shown(Output *output, const Symbol *symbol, int hops)
{
    if (!symbol || symbol->owner->kind == NODE_CLASS || hops == MOST_HOPS)
        return false;
    if (!g_hash_table_add(output->followed, (void *)symbol))
        return true;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        if (node_is_in_strategy(read) || !is_only_shown(output, node_statement(read), hops + 1))
            return false;
    return true;
}

/* A call that stands alone is there for its effect. */
static bool may_have_effect(const Output *output, const Node *statement)
{
    if (statement->kind != NODE_EXPRESSION_STATEMENT)
        return statement->kind != NODE_IF && statement->kind != NODE_FOR &&
               statement->kind != NODE_WITH && statement->kind != NODE_PASS;
    const Node *function = statement->first->kind == NODE_CALL ? statement->first->first : NULL;
    const char *method = function ? attribute_name(function) : NULL;
    return function && !node_means(output->rewrite->names, function, "builtins.print") &&
           !row_of(output, function) &&
           !words_contain("close describe head history info keys tail", method) &&
           !(harmless_to_call(method) && !policy_attribute(method));
}

static bool is_part_only_shown(Output *output, const Node *node, int hops)
{
    const Names *names = output->rewrite->names;
    if (output->steps++ > MOST_STEPS || calls_own_code(output, node) ||
        ((node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT) && node_is_target(node)) ||
        (names_occurrence(names, node)->binds &&
         !are_uses_only_shown(output, names_symbol(names, node), hops)))
        return false;
    for (const Node *child = node->first; child; child = child->next)
        if (!(node->kind == NODE_BLOCK ? is_only_shown : is_part_only_shown)(output, child, hops))
            return false;
    return true;
}

/* Whether all that the statement computes ends up printed, drawn or saved. */
static bool is_only_shown(Output *output, const Node *statement, int hops)
{
    output->steps += (int)(statement->end - statement->start) / 8;
    if (output->steps > MOST_STEPS || must_stay(output, statement))
        return false;
    return never_runs(output, statement) || has(output, statement, shows) ||
           (!may_have_effect(output, statement) && is_part_only_shown(output, statement, hops));
}

static bool is_needless(Output *output, const Node *statement, bool has_handed_over)
{
    bool is_late_print =
        has_handed_over &&
        node_means(output->rewrite->names, statement_function(statement), "builtins.print");
    if (is_late_print || has(output, statement, shows) ||
        (never_runs(output, statement) && has(output, statement, has_finding)))
        return !must_stay(output, statement);
    g_hash_table_remove_all(output->followed);
    return has(output, statement, takes_input) && is_only_shown(output, statement, 0);
}

static void mark_results(Output *output, const Node *statement)
{
    const Names *names = output->rewrite->names;
    FOR_EACH_NODE (node, statement)
        if (names_occurrence(names, node)->binds && names_symbol(names, node))
            g_hash_table_add(output->results, (void *)names_symbol(names, node));
}

/* A name that a chart used, such as `i`, may serve the strategy next. */
static bool unmark(const Output *output, const Node *node)
{
    const Names *names = output->rewrite->names;
    if (names_occurrence(names, node)->binds && !node_is(binding_value(node), NODE_NONE))
        g_hash_table_remove(output->results, names_symbol(names, node));
    return false;
}

static bool hands_over(const Output *output, const Node *statement)
{
    if (statement->kind == NODE_EXPRESSION_STATEMENT)
        FOR_EACH_NODE (node, statement)
            if (rewrite_run_method(output->rewrite, node))
                return true;
    return false;
}

/* Any backtest may be the one that is asked for, so the block ends with the run of its last. */
static void find_end(Output *output, const Node *block)
{
    guint last = 0;
    FOR_EACH_POINTER (const Node, call, output->rewrite->backtests)
        if (call->start < block->end)
            last = call->start;
    for (const Node *statement = block->first; statement; statement = statement->next)
        if (statement->end > last && hands_over(output, statement)) {
            g_hash_table_insert(output->ends, (void *)block, GUINT_TO_POINTER(statement->end));
            return;
        }
}

static void drop(Output *output, const Node *statement)
{
    Rewrite *rewrite = output->rewrite;
    if (statement->kind == NODE_RETURN)
        rewrite_node(rewrite, statement, "return");
    else
        rewrite_drop(rewrite, statement);
    rewrite_excuse(rewrite, RULE_DRIVER, statement->start, statement->end);
    mark_results(output, statement);
}

/* A strategy loses only calls such as clear_output(), whose arguments can place no order. */
static void drop_messages(Output *output, const Node *strategy)
{
    FOR_EACH_NODE (statement, strategy) {
        const Node *function = statement_function(statement);
        const Harmless *row = function ? row_of(output, function) : NULL;
        bool is_message = row && row->module && row->effect == EFFECT_SHOWS;
        if (is_message && !has(output, function->next, acts))
            rewrite_drop(output->rewrite, statement);
    }
}

static void visit(Output *output, const Node *node)
{
    bool is_block = node->kind == NODE_BLOCK || node->kind == NODE_MODULE, has_handed_over = false;
    for (const Node *child = node->first; child; child = child->next) {
        if (class_may_be_strategy(child)) {
            drop_messages(output, child);
            continue;
        }
        if (is_block && is_needless(output, child, has_handed_over)) {
            drop(output, child);
            continue;
        }
        if (is_block)
            has(output, child, unmark);
        visit(output, child);
        if (is_block && hands_over(output, child)) {
            has_handed_over = true;
            mark_results(output, child);
        }
    }
}

void rewrite_output(Rewrite *rewrite)
{
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    Output output = {rewrite, results, ends, followed, 0};
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes)
        if (node->kind == NODE_BLOCK || node->kind == NODE_MODULE)
            find_end(&output, node);
    visit(&output, rewrite->tree->root);
}
