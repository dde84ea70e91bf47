/* Running becomes a handover to rbi. What reads the results, or plots, is dropped. */
#include "verify/adapt/rewrite.h"
#include "verify/adapt/walk.h"
#include "verify/common/words.h"

#define PLOT_METHODS "plot hist boxplot"

/* No plot or statistic is called these. A statement with one is left for the gate. */
#define SUSPECT_MEMBERS                                                                            \
    "os sys subprocess builtins importlib socket shutil pickle ctypes system popen modules "       \
    "environ urllib request io"

typedef struct {
    Rewrite *rewrite;
    GHashTable *results; /* the variables that, so far, hold results or charts */
} Driver;

/* For `x.run(...)` or `x.optimize(...)` on a value of the script's own, the method's name. */
static const char *run_method(const Names *names, const Node *node)
{
    const char *name = node->kind == NODE_CALL ? attribute_name(node->first) : NULL;
    return words_contain("run optimize", name) && !names_library(names, node->first->first) ? name
                                                                                            : NULL;
}

static void rewrite_run(Rewrite *rewrite, const Node *call)
{
    const Node *backtest = call->first->first, *method = backtest->next;
    const Node *arguments = node_child(call, FIELD_ARGUMENTS);
    rewrite->optimizes |= g_str_equal(method->name, "optimize");
    bool keeps_arguments = g_str_equal(method->name, "run") && call_arguments(call);
    rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, method->start, method->end);
    rewrite_excuse(rewrite, RULE_DRIVER, method->start, method->end);

    guint dot = method->start;
    while (rewrite->tree->masked[dot] != '.')
        dot--;
    rewrite_span(rewrite, call->start, call->start, "rbi.run(");
    rewrite_span(rewrite, dot, keeps_arguments ? arguments->start + 1 : call->end,
                 keeps_arguments ? ", " : ")");
}

static bool is_output(const Driver *driver, const Node *node)
{
    const Names *names = driver->rewrite->names;
    const char *library = names_library(names, node);
    bool reads_result = names_occurrence(names, node)->reads &&
                        g_hash_table_contains(driver->results, names_symbol(names, node));
    return reads_result || words_contain(PLOT_METHODS, attribute_name(node)) ||
           (library && is_plotting(library));
}

/* Looks at what the statement itself evaluates, and not into its blocks. */
static bool makes_output(const Driver *driver, const Node *node)
{
    if (node->kind == NODE_BLOCK)
        return false;
    bool found = is_output(driver, node);
    for (const Node *child = node->first; child && !found; child = child->next)
        found = makes_output(driver, child);
    return found;
}

static bool must_stay(const Driver *driver, const Node *statement)
{
    FOR_EACH_NODE (node, statement)
        if (node->kind == NODE_CLASS || node->kind == NODE_FUNCTION || node_is_import(node) ||
            run_method(driver->rewrite->names, node) ||
            words_contain(SUSPECT_MEMBERS, attribute_name(node)) ||
            (node->kind == NODE_CALL && node_means(driver->rewrite->names, node->first, BACKTEST)))
            return true;
    return false;
}

static void mark_results(Driver *driver, const Node *statement)
{
    const Names *names = driver->rewrite->names;
    FOR_EACH_NODE (node, statement)
        if (names_occurrence(names, node)->binds && names_symbol(names, node))
            g_hash_table_add(driver->results, (void *)names_symbol(names, node));
}

static void drop(Driver *driver, const Node *statement)
{
    Rewrite *rewrite = driver->rewrite;
    rewrite_drop(rewrite, statement);
    rewrite_excuse(rewrite, RULE_DRIVER, statement->start, statement->end);
    rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, statement->start, statement->end);
    mark_results(driver, statement);
}

static const Node *called_by(const Node *statement)
{
    bool is_call =
        statement->kind == NODE_EXPRESSION_STATEMENT && node_is(statement->first, NODE_CALL);
    return is_call ? statement->first->first : NULL;
}

/* A driver that gives up must still stop. */
static void rewrite_exit(Rewrite *rewrite, const Node *function)
{
    rewrite_excuse(rewrite, RULE_DRIVER, function->start, function->end);
    rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, function->start, function->end);
    rewrite_node(rewrite, function, "raise RuntimeError");
}

static void visit_block(Driver *driver, const Node *block);

/* Returns whether `node` hands over, outside its blocks. */
static bool visit(Driver *driver, const Node *node)
{
    if (node->kind == NODE_BLOCK)
        visit_block(driver, node);
    if (node->kind == NODE_BLOCK || node->kind == NODE_CLASS)
        return false;
    bool hands_over = run_method(driver->rewrite->names, node) != NULL;
    if (hands_over)
        rewrite_run(driver->rewrite, node);
    for (const Node *child = node->first; child; child = child->next)
        hands_over |= visit(driver, child);
    return hands_over;
}

static void visit_block(Driver *driver, const Node *block)
{
    const Names *names = driver->rewrite->names;
    bool has_handed_over = false;
    for (const Node *statement = block->first; statement; statement = statement->next) {
        const Node *function = called_by(statement);
        bool is_late_print = has_handed_over && node_means(names, function, "builtins.print");
        if ((is_late_print || makes_output(driver, statement)) && !must_stay(driver, statement)) {
            drop(driver, statement);
            continue;
        }
        if (node_means(names, function, "builtins.exit builtins.quit sys.exit"))
            rewrite_exit(driver->rewrite, function);
        if (visit(driver, statement) && statement->kind == NODE_EXPRESSION_STATEMENT) {
            has_handed_over = true;
            mark_results(driver, statement);
        }
    }
}

void rewrite_driver(Rewrite *rewrite)
{
    for (guint i = 0; i < rewrite->backtests->len; i++) {
        const Node *function = ((const Node *)rewrite->backtests->pdata[i])->first;
        rewrite_excuse(rewrite, RULE_DRIVER, function->start, function->end);
        bool is_fractional = node_means(rewrite->names, function, FRACTIONAL_BACKTEST);
        rewrite_node(rewrite, function, is_fractional ? "rbi.backtest_fractional" : "rbi.backtest");
    }
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    visit_block(&(Driver){rewrite, results}, rewrite->tree->root);
}
