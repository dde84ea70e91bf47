/* A script runs as if it were given no command line. Its argparse parser becomes a dictionary of
 * the defaults. */
#include <string.h>

#include "verify/adapt/rewrite.h"
#include "verify/checks/walk.h"
#include "verify/syntax/literal.h"

enum {
    MOST_HOPS = 8
}; /* from parse_args() to a use, through variables and functions */

#define ABOUT_HELP "add_help allow_abbrev description epilog formatter_class prog usage"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const Node *keyword(const Node *call, const char *name)
{
    for (const Node *given = call_arguments(call); given; given = given->next)
        if (given->kind == NODE_KEYWORD_ARGUMENT && g_str_equal(given->first->name, name))
            return given->first->next;
    return NULL;
}

static char *text_of(const Rewrite *rewrite, const Node *node)
{
    return node_is(node, NODE_STRING) ? literal_text(rewrite->tree, node) : NULL;
}

/* The attribute that add_argument() fills: `dest`, the first long flag, or the first of all. */
static char *option_name(const Rewrite *rewrite, const Node *call)
{
    const Node *chosen = keyword(call, "dest");
    for (const Node *flag = call_arguments(call); flag; flag = flag->next) {
        g_autofree char *text = text_of(rewrite, flag);
        if (!text && flag->kind != NODE_KEYWORD_ARGUMENT)
            return NULL;
        if (!chosen && text && g_str_has_prefix(text, "--"))
            chosen = flag;
    }
    g_autofree char *text = text_of(rewrite, chosen ?: call_arguments(call));
    const char *name = text ? g_strdelimit(text + strspn(text, "-"), "-", '_') : "";
    return *name && !name[strspn(name, WORD)] ? g_strdup(name) : NULL;
}

/* argparse gives a default that is text to `type`. */
static bool has_default(const Rewrite *rewrite, const Node *call)
{
    const Node *required = keyword(call, "required"), *type = keyword(call, "type");
    const Node *value = keyword(call, "default");
    g_autofree char *flag = text_of(rewrite, call_arguments(call));
    g_autofree char *count = text_of(rewrite, keyword(call, "nargs"));
    return (!required || required->kind == NODE_FALSE) && flag &&
           (*flag == '-' || g_strcmp0(count, "?") == 0) &&
           (!type || !value || node_is(value, NODE_INTEGER) || node_is(value, NODE_FLOAT) ||
            node_means(rewrite->names, type,
                       "builtins.int builtins.float builtins.str pathlib.Path") ||
            (type->name && value->kind == NODE_STRING));
}

static void write_default(Rewrite *rewrite, const Node *call, const char *name)
{
    const Node *value = keyword(call, "default"), *type = keyword(call, "type");
    g_autofree char *action = text_of(rewrite, keyword(call, "action"));
    bool converts =
        type && node_is(value, NODE_STRING) && !node_means(rewrite->names, type, "pathlib.Path");
    const char *start = value                                   ? (converts ? type->name : NULL)
                        : g_strcmp0(action, "store_true") == 0  ? "False"
                        : g_strcmp0(action, "store_false") == 0 ? "True"
                                                                : "None";
    g_autofree char *text = g_strdup_printf("%s[\"%s\"] = %s%s", call->first->first->name, name,
                                            start ?: "", value ? "(" : "");
    rewrite_span(rewrite, call->start, value ? value->start : call->end, text);
    if (value)
        rewrite_span(rewrite, value->end, call->end, ")");
}

static const Symbol *if_bound_once(const Names *names, const Node *name)
{
    const Symbol *symbol = names_symbol(names, name);
    return symbol && symbol->bindings->len == 1 && symbol->owner->kind != NODE_CLASS ? symbol
                                                                                     : NULL;
}

/* The variable of a plain function whose one `return` is `statement`. */
static const Symbol *returner(const Names *names, const Node *statement)
{
    const Node *function = statement->parent->parent;
    if (!node_is(function, NODE_FUNCTION) || function->parent->kind == NODE_DECORATED)
        return NULL;
    FOR_EACH_NODE (node, function)
        if ((node->kind == NODE_RETURN && node != statement) || node->kind == NODE_YIELD)
            return NULL;
    return if_bound_once(names, node_child(function, FIELD_NAME));
}

/* The first parameter of a plain function, if `value` is all that it is ever given. */
static const Symbol *parameter_for(const Names *names, const Node *value)
{
    const Node *call = node_receiving_call(value);
    const Symbol *symbol = call ? if_bound_once(names, call->first) : NULL;
    const Node *function = symbol ? ((const Node *)symbol->bindings->pdata[0])->parent : NULL;
    if (!function || function->kind != NODE_FUNCTION || function->parent->kind == NODE_DECORATED ||
        symbol->reads->len != 1 || call_arguments(call) != value)
        return NULL;
    return if_bound_once(names, function_first_parameter(function));
}

/* Adds the attributes of `value`, and of the variables that can hold nothing else. */
static void find_uses(const Names *names, const Node *value, int hops, GPtrArray *uses)
{
    const Node *parent = value->parent;
    if (value->field == FIELD_OBJECT && value->name && !value->is_parenthesized)
        g_ptr_array_add(uses, (void *)parent);
    bool is_returned = parent->kind == NODE_RETURN;
    const Symbol *symbol = is_returned ? returner(names, parent)
                           : binding_value(parent->first) == value
                               ? if_bound_once(names, parent->first)
                               : parameter_for(names, value);
    for (guint i = 0; symbol && hops < MOST_HOPS && i < symbol->reads->len; i++) {
        const Node *read = symbol->reads->pdata[i], *next = is_returned ? node_call(read) : read;
        if (next && names_symbol(names, read) == symbol)
            find_uses(names, next, hops + 1, uses);
    }
}

static void rewrite_use(Rewrite *rewrite, const Node *use)
{
    const Node *name = use->first->next;
    const Rule rules[] = {RULE_IO, RULE_DRIVER, RULE_UNKNOWN_MEMBER};
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        rewrite_excuse(rewrite, rules[i], name->start, name->end);
    char quote = '"';
    for (const Node *outer = use; outer; outer = outer->parent)
        if (outer->kind == NODE_STRING && rewrite->tree->code[outer->end - 1] == '"')
            quote = '\'';
    g_autofree char *item =
        g_strdup_printf("%s[%c%s%c]", use->first->name, quote, name->name, quote);
    rewrite_node(rewrite, use, item);
}

/* Fills `options`, name → its first add_argument(). Returns the one parse_args(), or NULL if the
 * parser does anything else. */
static const Node *read_parser(const Rewrite *rewrite, const Node *maker, const Symbol *parser,
                               GHashTable *options)
{
    for (const Node *given = call_arguments(maker); given; given = given->next)
        if (given->kind != NODE_KEYWORD_ARGUMENT || !words_contain(ABOUT_HELP, given->first->name))
            return NULL;
    const Node *parse = NULL;
    FOR_EACH_POINTER (const Node, read, parser->reads) {
        const char *method = read->field == FIELD_OBJECT ? attribute_name(read->parent) : NULL;
        const Node *call = method ? node_call(read->parent) : NULL;
        if (!call || parse)
            return NULL;
        if (g_str_equal(method, "parse_args") && !call_arguments(call)) {
            parse = call;
            continue;
        }
        bool adds = g_str_equal(method, "add_argument") &&
                    call->parent->kind == NODE_EXPRESSION_STATEMENT &&
                    call->parent->parent == node_statement(maker)->parent;
        g_autofree char *name = adds ? option_name(rewrite, call) : NULL;
        if (!name)
            return NULL;
        if (!g_hash_table_contains(options, name))
            g_hash_table_insert(options, g_steal_pointer(&name), (void *)call);
    }
    return parse;
}

/* An option that only names the prices is not needed, and so may lack a default. */
static void rewrite_parser(Rewrite *rewrite, const Node *maker, const Symbol *parser)
{
    g_autoptr(GHashTable) options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    const Node *parse = read_parser(rewrite, maker, parser, options);
    if (!parse)
        return;
    find_uses(rewrite->names, parse, 0, uses);
    FOR_EACH_POINTER (const Node, use, uses) {
        const Node *option = g_hash_table_lookup(options, attribute_name(use));
        if (!option || (!rewrite->removed[use->start] && !has_default(rewrite, option)))
            return;
        if (!rewrite->removed[use->start])
            g_hash_table_insert(needed, (void *)option, (void *)attribute_name(use));
    }

    FOR_EACH_POINTER (const Node, use, uses)
        rewrite_use(rewrite, use);
    FOR_EACH_POINTER (const Node, read, parser->reads) {
        const Node *call = node_call(read->parent);
        rewrite_excuse(rewrite, RULE_UNKNOWN_MEMBER, read->next->start, read->next->end);
        if (call == parse)
            rewrite_node(rewrite, call, read->name);
        else if (g_hash_table_contains(needed, call))
            write_default(rewrite, call, g_hash_table_lookup(needed, call));
        else
            rewrite_drop(rewrite, call->parent);
    }
    rewrite_node(rewrite, maker, "dict()");
    g_hash_table_add(rewrite->replaced, maker->first);
}

static bool reads_command_line(const Names *names, const Node *node)
{
    return node_means(names, node, "sys.argv") && node->field != FIELD_OBJECT &&
           !names_occurrence(names, node)->binds && !node_is_target(node) &&
           !node_is_target(node->parent) && !node_is_in_strategy(node);
}

void rewrite_options(Rewrite *rewrite)
{
    const Names *names = rewrite->names;
    int parsers = 0;
    FOR_EACH_POINTER (const Node, node, rewrite->tree->nodes) {
        if (reads_command_line(names, node)) {
            rewrite_node(rewrite, node, "([str()])"); /* no quotes, for an f-string's sake */
            g_hash_table_add(rewrite->replaced, (void *)node);
        } else if (node->kind == NODE_CALL &&
                   node_means(names, node->first, "argparse.ArgumentParser") &&
                   binding_value(node->parent->first) == node && parsers++ < MOST_TRACED &&
                   if_bound_once(names, node->parent->first) && !node_is_in_strategy(node)) {
            rewrite_parser(rewrite, node, names_symbol(names, node->parent->first));
        }
    }
}
