/* Running becomes a handover to rbi. */
#include <string.h>

#include "verify/adapt/rewrite.h"
#include "verify/checks/walk.h"

static bool holds_backtest(const Rewrite *rewrite, const Node *receiver)
{
    const Names *names = rewrite->names;
    FOR_EACH_POINTER (const Node, call, rewrite->backtests) {
        const Node *target = call->parent->kind == NODE_ASSIGNMENT ? call->parent->first : call;
        if (receiver == call ||
            (target->name && names_symbol(names, target) == names_symbol(names, receiver)) ||
            words_contain(attribute_name(target) ?: "", attribute_name(receiver)))
            return true;
    }
    return false;
}

const char *rewrite_run_method(const Rewrite *rewrite, const Node *node)
{
    const char *name = node->kind == NODE_CALL ? attribute_name(node->first) : NULL;
    if (!words_contain("run optimize", name) || names_library(rewrite->names, node->first->first))
        return NULL;
    bool may_be_own = g_hash_table_contains(rewrite->script->methods, name);
    return !may_be_own || holds_backtest(rewrite, node->first->first) ? name : NULL;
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

/* A driver that gives up must still stop. */
static void rewrite_exit(Rewrite *rewrite, const Node *function)
{
    rewrite_excuse(rewrite, RULE_DRIVER, function->start, function->end);
    rewrite_node(rewrite, function, "raise RuntimeError");
}

/* `frame.Close = …` could be meant for the library's own data, and so is refused. As an item it is
 * only a column, and the audit sees what became of the prices. */
static void rewrite_column(Rewrite *rewrite, const Node *target)
{
    const Node *column = target->first->next;
    g_autofree char *item = g_strdup_printf("%s[\"%s\"]", target->first->name, column->name);
    rewrite_excuse(rewrite, RULE_TAMPERING, column->start, column->end);
    rewrite_node(rewrite, target, item);
}

static bool sets_column(const Node *node)
{
    return words_contain("Open High Low Close Volume", attribute_name(node)) && node->first->name &&
           node->field == FIELD_LEFT && node->start == node->first->start &&
           node->end - node->start == strlen(node->first->name) + 1 + strlen(attribute_name(node));
}

void rewrite_driver(Rewrite *rewrite)
{
    FOR_EACH_POINTER (const Node, call, rewrite->backtests) {
        const Node *function = call->first;
        rewrite_excuse(rewrite, RULE_DRIVER, function->start, function->end);
        bool is_fractional = node_means(rewrite->names, function, FRACTIONAL_BACKTEST);
        rewrite_node(rewrite, function, is_fractional ? "rbi.backtest_fractional" : "rbi.backtest");
        g_hash_table_add(rewrite->replaced, (void *)function);
    }
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        const Node *function = statement_function(node);
        bool exits = node_means(rewrite->names, function, "builtins.exit builtins.quit sys.exit");
        bool runs = rewrite_run_method(rewrite, node) != NULL;
        if (!(exits || runs || sets_column(node)) || node_is_in_strategy(node))
            continue;
        if (exits)
            rewrite_exit(rewrite, function);
        else if (runs)
            rewrite_run(rewrite, node);
        else
            rewrite_column(rewrite, node);
    }
}
