#include "base/text.h"
#include "generate/spec.h"

static const struct {
    const char *key, *title;
} SECTIONS[] = {
    {"name", "Name"},
    {"summary", "Summary"},
    {"kind", "Kind"},
    {"instruments", "Instruments"},
    {"columns", "Columns needed"},
    {"timeframe", "Timeframe"},
    {"timezone", "Time zone"},
    {"entry", "Entry"},
    {"exit", "Exit"},
    {"sizing", "Sizing"},
    {"parameters", "Parameters"},
    {"assumed", "Assumed"},
    {"left_out", "Left out"},
    {"revisions", "Changes that the trader asked for"},
};

static void append_plain(GString *text, const json_t *value)
{
    g_autofree char *other =
        json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    /* On one line, so that it cannot pass for a line about a quote. */
    g_autofree char *line = text_excerpt(json_string_value(value) ?: other ?: "", G_MAXINT);
    g_string_append(text, line);
}

static void append_support(GString *text, const json_t *rule)
{
    const char *support = json_get_string(rule, "support") ?: "";
    g_autofree char *quote = text_excerpt(json_get_string(rule, "quote") ?: "", 400);
    if (g_str_equal(support, "quoted"))
        g_string_append_printf(text, "\n      %s: \"%s\"",
                               json_get_string(rule, "where") ?: "source", quote);
    else
        g_string_append_printf(text, "\n      the model's own: %s",
                               *quote ? "its quote is not in the source" : "it quotes no passage");
}

static void append_item(GString *text, const json_t *item, bool is_rule, bool with_quotes)
{
    if (is_rule) {
        append_plain(text, json_object_get(item, "rule"));
        if (with_quotes)
            append_support(text, item);
    } else if (json_get_string(item, "symbol")) {
        append_plain(text, json_object_get(item, "symbol"));
        g_string_append(text, json_says(item, "role", "read") ? " (read, and not traded)" : "");
    } else if (json_object_get(item, "name") && json_object_get(item, "value")) {
        append_plain(text, json_object_get(item, "name"));
        append_plain(g_string_append(text, " = "), json_object_get(item, "value"));
        if (json_get_string(item, "meaning")) {
            append_plain(g_string_append(text, " ("), json_object_get(item, "meaning"));
            g_string_append_c(text, ')');
        }
    } else {
        append_plain(text, item);
    }
}

static void append_section(GString *text, const char *key, const char *title, const json_t *value,
                           bool with_quotes)
{
    bool are_rules = g_strv_contains(SPEC_RULE_KEYS, key);
    g_string_append_printf(text, "%s:", EXCERPT(title, 60));
    if (!json_is_array(value))
        append_item(g_string_append_c(text, ' '), value, false, false);
    else if (json_array_size(value) == 0)
        g_string_append(text, " none");
    for (gsize i = 0; i < json_array_size(value); i++)
        append_item(g_string_append(text, "\n  - "), json_array_get(value, i), are_rules,
                    with_quotes);
    g_string_append_c(text, '\n');
}

/* Keys that were not asked for follow the others, since they may hold rules too. */
char *spec_render(json_t *form, bool with_quotes)
{
    GString *text = g_string_new(NULL);
    g_autoptr(json_t) rest = json_copy(form);
    json_object_del(rest, "testable");
    for (gsize i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        const json_t *value = json_object_get(form, SECTIONS[i].key);
        if (value)
            append_section(text, SECTIONS[i].key, SECTIONS[i].title, value, with_quotes);
        json_object_del(rest, SECTIONS[i].key);
    }
    FOR_EACH_MEMBER (key, value, rest)
        append_section(text, key, key, value, false);
    return g_string_free(text, FALSE);
}
