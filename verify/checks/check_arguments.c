/* Library functions that are harmless or not by their arguments. */
#include <string.h>

#include "verify/checks/check.h"
#include "verify/syntax/literal.h"

static bool writes_nowhere(const Script *script G_GNUC_UNUSED, const Restricted *use)
{
    const Node *call = node_call(use->node);
    for (const Node *item = call ? call_arguments(call) : NULL; item; item = item->next)
        if (item->kind != NODE_KEYWORD_ARGUMENT ||
            words_contain("buf path_or_buf", item->first->name))
            return false;
    return call;
}

/* set_option() takes a pattern, so a name must hold nothing that a pattern gives meaning to. */
static bool is_harmless_option(const Script *script, const Node *node)
{
    g_autofree char *option = literal_text(script->tree, node);
    if (!option || option[strspn(option, "abcdefghijklmnopqrstuvwxyz_.")])
        return false;
    option[strcspn(option, ".")] = '\0';
    return words_contain(POLICY_OPTIONS, option);
}

static bool sets_harmless_options(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    for (const Node *item = call ? call_arguments(call) : NULL; item; item = item->next->next)
        if (!is_harmless_option(script, item) || !item->next || item->next->kind == NODE_SPLAT)
            return false;
    return call;
}

/* A pipeline's keywords name its steps first, as in `steps__memory`. */
static bool is_harmless_keyword(const char *name)
{
    const char *last = g_strrstr(name, "__");
    return *name != '_' && !words_contain(POLICY_KEYWORDS, last ? last + 2 : name);
}

static bool is_harmless_call(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    bool is_formatter = g_str_equal(use->name, "logging.Formatter"); /* `style` is its third */
    int position = 0;
    for (const Node *item = call ? call_arguments(call) : NULL; item; item = item->next) {
        bool is_harmless = item->kind == NODE_KEYWORD_ARGUMENT
                               ? is_harmless_keyword(item->first->name)
                           : item->kind == NODE_DOUBLE_SPLAT
                               ? use->permission->use == USE_CALL
                               : !is_formatter || (item->kind != NODE_SPLAT && ++position < 3);
        if (!is_harmless)
            return false;
    }
    return call || (!use->receiver && script_only_tests_type(script, use->node));
}

void check_arguments(const Script *script, Verdict *verdict)
{
    script_enforce(script, USE_TO_TEXT, writes_nowhere, verdict);
    script_enforce(script, USE_SET_OPTION, sets_harmless_options, verdict);
    script_enforce(script, USE_CALL, is_harmless_call, verdict);
    script_enforce(script, USE_SPELT_CALL, is_harmless_call, verdict);
}
