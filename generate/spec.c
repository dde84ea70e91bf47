#include "generate/spec.h"

#include <string.h>

#include "base/text.h"
#include "generate/fences.h"
#include "generate/support.h"

#define MOST_BRACES_TRIED 64
#define LONGEST_REASON 600

/* Words are a spec if they give an order to trade, and do not open by declining. */
#define ORDER "(buy|sell|short|enter|exit|hold|rebalance|invest|rank)"
#define TRADES                                                                                     \
    "(^|[\\n.:;,*\"-] *|\\b(then|we|you) )(" ORDER "|long|entry)|\\b" ORDER "s\\b|"                \
    "\\b(go(es)?|be|is|stays?) (long|short)\\b|\\b(long|short) position"
#define DECLINES                                                                                   \
    "^.{0,200}?(sorry|apolog|as an AI|\\badvice\\b|\\b(I|we)(.m| am| are)? (can.?t|cannot|can "    \
    "not|won.?t|will not|must "                                                                    \
    "decline|unable|not able|do not|don.t)|untestable|not testable|cannot be (back)?tested|"       \
    "\\b(no|not (contain|describe|include|have) any?) (\\w+ ){0,2}(strategy|rules))"

#define CHANGES_TERMS                                                                              \
    "\\b(monthly|weekly|daily|hourly|minute|hour|\\d+[mh]) (bar|candle|chart|data|close|price)|"   \
    "\\d[ -](month|week)|time ?frame|bar size|leverag|\\b(trade|on|to) (?-i:[A-Z]{2,6}) instead"

/* What a revision may change. */
static const char *const REVISED_KEYS[] = {
    "name",     "summary",  "kind",           "instruments", "columns",  "timeframe", "bar",
    "timezone", "cash",     "trade_on_close", "costs",       "leverage", "entry",     "parameters",
    "exit",     "left_out", "sizing",         "added",       "assumed",  NULL};

static bool is_refusal(const json_t *form)
{
    const json_t *testable = json_object_get(form, "testable");
    return json_is_false(testable) || g_strcmp0(json_string_value(testable), "false") == 0;
}

static bool has_rules(const json_t *form, const char *key)
{
    const json_t *rules = json_object_get(form, key);
    return json_array_size(rules) || json_object_size(rules) || json_string_length(rules);
}

/* The object may stand in a fence or among prose. */
static json_t *find_form(const char *answer)
{
    const char *brace = strchr(answer, '{');
    for (int i = 0; brace && i < MOST_BRACES_TRIED; i++, brace = strchr(brace + 1, '{')) {
        g_autoptr(json_t) form = json_loads(brace, JSON_DISABLE_EOF_CHECK, NULL);
        if (is_refusal(form) || (has_rules(form, "entry") && json_object_get(form, "exit")))
            return g_steal_pointer(&form);
    }
    return NULL;
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
}

bool spec_is_garbled(const char *answer)
{
    g_autoptr(json_t) form = find_form(answer);
    return !form && matches("\"entry\"\\s*:", answer);
}

static char *find_refusal(const Spec *spec)
{
    bool is_untestable = is_refusal(spec->form);
    if (spec->form ? !is_untestable : matches(TRADES, spec->text) && !matches(DECLINES, spec->text))
        return NULL;
    g_autofree char *words = text_excerpt(
        is_untestable ? json_get_string(spec->form, "reason") ?: "it gave no reason" : spec->text,
        LONGEST_REASON);
    return g_strconcat(is_untestable ? "the source has no strategy that price bars can test: "
                                     : "the model gave no rules, but said: ",
                       words, NULL);
}

Spec *spec_parse(const char *answer, const char *source, Warnings *warnings)
{
    Spec *spec = g_new0(Spec, 1);
    spec->form = find_form(answer);
    json_object_del(spec->form, "revisions"); /* those are the user's */
    int invented = spec->form ? support_check(spec->form, source) : 0;
    if (invented > 0)
        warnings_add(warnings, "quote_not_found",
                     "%d of the rules' quotes could not be found in the source, so what they were "
                     "to support is marked as the model's own",
                     invented);
    g_autofree char *clean = g_strstrip(text_clean(answer, -1));
    spec->text = spec->form ? spec_render(spec->form) : g_strconcat(clean, "\n", NULL);
    spec->refusal = find_refusal(spec);
    return spec;
}

void spec_free(Spec *spec)
{
    json_decref(spec->form);
    g_free(spec->text);
    g_free(spec->refusal);
    g_free(spec);
}

/* A rule or an instrument that stays keeps its quote. */
static void keep_support(json_t *items, const json_t *before)
{
    FOR_EACH_ITEM (item, items) {
        const char *key = json_object_get(item, "rule") ? "rule" : "symbol";
        json_object_update_new(item, json_pack("{s:n, s:s}", "quote", "support", "revision"));
        FOR_EACH_ITEM (old, before)
            if (json_equal(json_object_get(old, key), json_object_get(item, key)))
                for (const char *const *mark = (const char *[]){"quote", "where", "support", NULL};
                     *mark; mark++)
                    json_object_set(item, *mark, json_object_get(old, *mark));
    }
}

static json_t *find_changes(const char *answer)
{
    g_autoptr(GPtrArray) blocks = fences_find(answer);
    json_t *changes = NULL;
    FOR_EACH_POINTER (const Block, block, blocks)
        if (!changes && g_str_equal(block->language, "json"))
            changes = json_loads(block->text->str, 0, NULL);
    return changes;
}

bool spec_lacks_changes(const json_t *form, const char *answer)
{
    const json_t *revisions = json_object_get(form, "revisions");
    const char *words =
        json_string_value(json_array_get(revisions, json_array_size(revisions) - 1)) ?: "";
    g_autoptr(json_t) changes = find_changes(answer);
    return !json_is_object(changes) && matches(CHANGES_TERMS, words);
}

void spec_revise(json_t *form, const char *answer)
{
    g_autoptr(json_t) changes = find_changes(answer), checked = json_deep_copy(changes);
    if (!json_is_object(changes))
        return;
    support_check(checked, "");
    for (const char *const *key = REVISED_KEYS; *key; key++) {
        json_t *value = json_object_get(changes, *key) ? json_object_get(checked, *key) : NULL;
        if (!value || json_equal(value, json_object_get(form, *key)))
            continue;
        if (g_strv_contains(SPEC_RULE_KEYS, *key) || g_str_equal(*key, "instruments"))
            keep_support(value, json_object_get(form, *key));
        json_object_set(form, *key, value);
        g_autoptr(json_t) mark = json_pack("{s:{s:{s:n, s:n, s:s}}}", "quotes", *key, "quote",
                                           "where", "support", "revision");
        if (g_strv_contains(SPEC_TERM_KEYS, *key))
            json_object_update_recursive(form, mark);
    }
}
