/* The script's data source becomes rbi.bars(). Only the source that feeds Backtest does: to put the
 * same bars in place of a second instrument would give numbers that mean nothing. */
#include <string.h>

#include "verify/adapt/paths.h"
#include "verify/adapt/walk.h"

#define READERS "pandas.read_csv pandas.read_table"
#define FILE_READERS "pandas.read_parquet pandas.read_excel pandas.read_feather"

static const Node *ticker_call(const Names *names, const Node *node)
{
    if (!node)
        return NULL;
    const Symbol *symbol = names_symbol(names, node);
    if (symbol && symbol->bindings->len == 1)
        node = binding_value(symbol->bindings->pdata[0]);
    return node_is(node, NODE_CALL) && node_means(names, node->first, "yfinance.Ticker") ? node
                                                                                         : NULL;
}

static bool is_download(const Names *names, const Node *node)
{
    return node->kind == NODE_CALL && (node_means(names, node->first, "yfinance.download") ||
                                       (g_strcmp0(attribute_name(node->first), "history") == 0 &&
                                        ticker_call(names, node->first->first)));
}

static bool is_source(const Names *names, const Node *node)
{
    bool is_file =
        node->kind == NODE_CALL && node_means(names, node->first, READERS " " FILE_READERS);
    bool is_sample = !names_occurrence(names, node)->binds && node_means(names, node, SAMPLES);
    return (is_file || is_sample || is_download(names, node)) && !node_is_in_class(node);
}

/* The variable that a source's statement assigns, or NULL. */
static const Symbol *receiver(const Names *names, const Node *source)
{
    const Node *assignment = node_statement(source)->first;
    return node_is(assignment, NODE_ASSIGNMENT) ? names_symbol(names, assignment->first) : NULL;
}

static bool same_text(const Tree *tree, const Node *a, const Node *b)
{
    return a->end - a->start == b->end - b->start &&
           memcmp(tree->code + a->start, tree->code + b->start, a->end - a->start) == 0;
}

/* The same source again, or one that stands in for it in another branch. */
static bool is_alternative(const Rewrite *rewrite, const Node *chosen, const Node *other)
{
    const Symbol *symbol = receiver(rewrite->names, chosen);
    return same_text(rewrite->tree, chosen, other) ||
           (symbol && symbol == receiver(rewrite->names, other) &&
            node_statement(chosen)->parent != node_statement(other)->parent);
}

static void rewrite_reader(Rewrite *rewrite, const Node *call)
{
    const Node *path = call_first_argument(call, "filepath_or_buffer");
    rewrite_excuse(rewrite, RULE_IO, call->first->start, call->first->end);
    rewrite_path(rewrite, path);
    if (!path || !node_means(rewrite->names, call->first, READERS) || path->is_parenthesized ||
        (path->next && path->next->is_parenthesized)) {
        rewrite_node(rewrite, call, "rbi.bars()");
        return;
    }
    /* The other arguments stay: they say which shape the script expects. */
    rewrite_node(rewrite, call->first, "rbi.bars");
    rewrite_span(rewrite, path->start, path->next ? path->next->start : call->end - 1, "");
}

static void rewrite_download(Rewrite *rewrite, const Node *call)
{
    const Node *ticker = ticker_call(rewrite->names, call->first->first);
    if (ticker)
        rewrite_node(rewrite, ticker, "str()");
    const Node *const functions[] = {call->first, ticker ? ticker->first : call->first};
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        if (functions[i]->kind == NODE_ATTRIBUTE)
            rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, functions[i]->first->next->start,
                           functions[i]->end);
    rewrite_node(rewrite, call, "rbi.bars(like=\"yfinance\")");
}

static void rewrite_source(Rewrite *rewrite, const Node *source)
{
    if (source->kind == NODE_IDENTIFIER) {
        g_ptr_array_add(rewrite->samples, (void *)names_symbol(rewrite->names, source));
    } else if (source->kind == NODE_ATTRIBUTE) {
        rewrite_excuse(rewrite, RULE_DRIVER, source->start, source->end);
        rewrite_node(rewrite, source, SAMPLE_BARS);
    } else if (is_download(rewrite->names, source)) {
        rewrite_download(rewrite, source);
    } else {
        rewrite_reader(rewrite, source);
    }
}

/* Returns whether `data` has a source. The earliest is the main one. */
static bool rewrite_origins(Rewrite *rewrite, const Node *data)
{
    g_autoptr(GPtrArray) origins = trace_origins(rewrite->names, data);
    const Node *chosen = NULL;
    FOR_EACH_POINTER (const Node, origin, origins) {
        FOR_EACH_NODE (node, origin)
            if ((!chosen || node->start < chosen->start) && is_source(rewrite->names, node))
                chosen = node;
    }
    if (!chosen || rewrite->removed[chosen->start])
        return chosen != NULL;
    FOR_EACH_NODE (node, rewrite->tree->root)
        if (is_source(rewrite->names, node) && is_alternative(rewrite, chosen, node) &&
            rewrite->sources++ < MOST_TRACED)
            rewrite_source(rewrite, node);
    return true;
}

void rewrite_sources(Rewrite *rewrite)
{
    for (guint i = 0; i < rewrite->backtests->len; i++) {
        const Node *data = call_first_argument(rewrite->backtests->pdata[i], "data");
        if (node_is(data, NODE_KEYWORD_ARGUMENT))
            data = data->first->next;
        if (!data || data->kind == NODE_SPLAT || rewrite_origins(rewrite, data))
            continue;
        /* Made-up prices, or a name that the script leaves to the reader. */
        rewrite_node(rewrite, data, SAMPLE_BARS);
        if (data->kind == NODE_IDENTIFIER)
            rewrite_excuse(rewrite, RULE_UNKNOWN_NAME, data->start, data->end);
    }
}
