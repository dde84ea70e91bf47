#include <math.h>
#include <string.h>

#include "base/metric_rows.h"
#include "base/settings.h"
#include "base/text.h"
#include "generate/spec.h"

typedef enum {
    SHOWN,    /* to a request for code */
    MASKED,   /* shown too, but without the years of the source's test */
    WITHHELD, /* a result, or a term that the request states as it is for the test */
} Showing;

static const struct {
    const char *key, *title;
    Showing showing;
} SECTIONS[] = {
    {"name", "Name", MASKED},
    {"summary", "Summary", MASKED},
    {"kind", "Kind", SHOWN},
    {"instruments", "Instruments", SHOWN},
    {"columns", "Columns needed", SHOWN},
    {"timeframe", "Timeframe", MASKED},
    {"bar", "Bar size", SHOWN},
    {"timezone", "Time zone", SHOWN},
    {"entry", "Entry", SHOWN},
    {"exit", "Exit", SHOWN},
    {"sizing", "Sizing", SHOWN},
    {"parameters", "Parameters", SHOWN},
    {"trade_on_close", "Trades at the close", SHOWN},
    {"leverage", "Leverage", SHOWN},
    {"cash", "Starting cash", WITHHELD},
    {"costs", "Costs", WITHHELD},
    {"assumed", "Assumed", MASKED},
    {"added", "Added, since the source has no such rule", MASKED},
    {"left_out", "Left out", MASKED},
    {"other_strategies", "Other strategies in the source", WITHHELD},
    {"period", "The source's period", WITHHELD},
    {"published", "Published", WITHHELD},
    {"claims", "Claims", WITHHELD},
    {"revisions", "Changes that the trader asked for", SHOWN},
};

#define METRIC_LABEL(name, kind, places, label, ...) {#name, label},
static const struct {
    const char *name, *label;
} METRIC_LABELS[] = {METRIC_ROWS(METRIC_LABEL)};

#define OF_RESULTS                                                                                 \
    "claim|sharpe|sortino|cagr|outperform|win rate|profit factor|performance|result|"              \
    "max\\w*\\.? drawdown|(annual|total|average|monthly)\\w* (excess "                             \
    ")?return|\\b(returned|earned)"

static void append_plain(GString *text, const json_t *value)
{
    g_autofree char *other =
        json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    /* On one line, so that it cannot pass for a line about a quote. */
    g_autofree char *line = text_excerpt(json_string_value(value) ?: other ?: "", G_MAXINT);
    g_string_append(text, line);
}

static void append_support(GString *text, const json_t *mark)
{
    g_autofree char *quote = text_excerpt(json_get_string(mark, "quote") ?: "", 400);
    if (json_says(mark, "support", "quoted"))
        g_string_append_printf(text, "\n      %s: \"%s\"",
                               json_get_string(mark, "where") ?: "source", quote);
    else if (json_says(mark, "support", "revision"))
        g_string_append(text, "\n      from a revision");
    else if (json_get_string(mark, "support"))
        g_string_append_printf(text, "\n      the model's own: %s",
                               *quote ? "its quote is not in the source" : "it quotes no passage");
}

static void append_claim(GString *text, const char *metric, double value)
{
    const char *label = metric;
    for (gsize i = 0; i < G_N_ELEMENTS(METRIC_LABELS); i++)
        if (g_str_equal(METRIC_LABELS[i].name, metric))
            label = METRIC_LABELS[i].label;
    g_string_append_printf(text, "%s: %.15g%s", EXCERPT(label, 60), value,
                           g_str_has_suffix(metric, "_pct") ? "%" : "");
}

/* A cost is stored as a fraction, and its quote is nearly always in percent. */
static void append_member(GString *text, const char *key, const json_t *value)
{
    const Setting *setting = setting_find_in((const Setting *[]){SETTINGS, NULL}, key);
    g_autofree char *words = setting ? g_ascii_strdown(setting->label, -1) : NULL;
    bool is_cost = setting && !setting->is_inverted && json_is_number(value);
    g_string_append_printf(text, "%s ", is_cost ? words : EXCERPT(key, 60));
    if (is_cost && setting->units & UNITS_FRACTION)
        g_string_append_printf(text, "%.12g%%", json_number_value(value) * 100);
    else
        append_plain(text, value);
}

static void append_item(GString *text, const json_t *item)
{
    const json_t *name = json_object_get(item, "name") ?: json_object_get(item, "metric");
    if (json_object_get(item, "rule")) {
        append_plain(text, json_object_get(item, "rule"));
    } else if (json_get_string(item, "symbol")) {
        append_plain(text, json_object_get(item, "symbol"));
        g_string_append(text, json_says(item, "role", "read") ? " (read, and not traded)" : "");
    } else if (json_get_string(item, "metric") && json_is_number(json_object_get(item, "value"))) {
        append_claim(text, json_get_string(item, "metric"), json_get_number(item, "value"));
    } else if (name && json_object_get(item, "value")) {
        append_plain(text, name);
        append_plain(g_string_append(text, " = "), json_object_get(item, "value"));
        if (json_get_string(item, "meaning")) {
            append_plain(g_string_append(text, " ("), json_object_get(item, "meaning"));
            g_string_append_c(text, ')');
        }
    } else if (json_is_object(item)) {
        const char *gap = "";
        FOR_EACH_MEMBER (key, value, item) {
            append_member(g_string_append(text, gap), key, value);
            gap = ", ";
        }
    } else {
        append_plain(text, item);
    }
}

/* `marks` is the form's "quotes", or NULL to leave out every quote. */
static void append_section(GString *text, const char *key, const char *title, const json_t *value,
                           const json_t *marks)
{
    if (!value || json_is_null(value) || (json_is_object(value) && json_object_size(value) == 0))
        return;
    g_string_append_printf(text, "%s:", EXCERPT(title, 60));
    if (!json_is_array(value))
        append_item(g_string_append_c(text, ' '), value);
    else if (json_array_size(value) == 0)
        g_string_append(text, " none");
    append_support(text, json_object_get(marks, key));
    FOR_EACH_ITEM (item, value) {
        append_item(g_string_append(text, "\n  - "), item);
        append_support(text, marks ? item : NULL);
    }
    g_string_append_c(text, '\n');
}

static bool has_size(const json_t *items, double size)
{
    FOR_EACH_ITEM (item, items)
        for (int power = -2; power <= 2; power += 2)
            if (fabs(fabs(json_get_number(item, "value")) * pow(10, power) - size) < 1e-9)
                return true;
    return false;
}

typedef struct {
    const json_t *form;
    bool is_prose, is_of_results;
} Masking;

static bool is_year_of_test(const json_t *form, const char *numeral)
{
    const json_t *period = json_object_get(form, "period");
    const char *const dates[] = {json_get_string(period, "from"), json_get_string(period, "to"),
                                 json_get_string(form, "published")};
    for (gsize i = 0; i < G_N_ELEMENTS(dates); i++)
        if (strlen(numeral) == 4 && g_str_has_prefix(dates[i] ?: "", numeral))
            return true;
    return false;
}

/* A whole number may equal a claim by chance, and so may any number in a rule. */
static gboolean mask_numeral(const GMatchInfo *match, GString *text, gpointer any)
{
    const Masking *masking = any;
    g_autofree char *numeral = g_match_info_fetch(match, 0);
    double size = g_ascii_strtod(numeral, NULL);
    bool is_claimed = has_size(json_object_get(masking->form, "claims"), size) &&
                      (masking->is_of_results || (masking->is_prose && strchr(numeral, '.')));
    bool is_dated = masking->is_prose && is_year_of_test(masking->form, numeral);
    bool is_needed = has_size(json_object_get(masking->form, "parameters"), size);
    g_string_append(text, (is_claimed || is_dated) && !is_needed ? "…" : numeral);
    return false;
}

static void mask_texts(json_t *value, const json_t *form, bool is_prose)
{
    FOR_EACH_ITEM (item, value)
        mask_texts(item, form, is_prose);
    FOR_EACH_MEMBER (key, member, value)
        if (!g_str_equal(key, "quote"))
            mask_texts(member, form, is_prose);
    const char *text = json_string_value(value);
    if (!text)
        return;
    Masking masking = {form, is_prose,
                       g_regex_match_simple(OF_RESULTS
                                            "|\\d%? (a year|trades)|\\b(made|gained|won)",
                                            text, G_REGEX_CASELESS, 0)};
    g_autoptr(GRegex) numeral = g_regex_new("\\d+(\\.\\d+)?", 0, 0, NULL);
    g_autofree char *masked =
        g_regex_replace_eval(numeral, text, -1, 0, 0, mask_numeral, &masking, NULL);
    json_string_set(value, masked ?: "");
}

static Showing showing_of(const char *key)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (g_str_equal(SECTIONS[i].key, key))
            return SECTIONS[i].showing;
    if (g_str_equal(key, "quotes"))
        return SHOWN;
    return g_regex_match_simple(OF_RESULTS "|return|drawdown", key, G_REGEX_CASELESS, 0) ? WITHHELD
                                                                                         : MASKED;
}

void spec_drop_claims(json_t *form)
{
    FOR_EACH_MEMBER (key, value, form)
        if (showing_of(key) != WITHHELD)
            mask_texts(value, form, showing_of(key) == MASKED);
    json_object_del(form, "claims");
    json_object_del(form, "period");
    json_object_del(json_object_get(form, "quotes"), "period");
}

/* Keys that were not asked for follow the others, since they may hold rules too. */
static char *render(json_t *form, const json_t *marks)
{
    GString *text = g_string_new(NULL);
    g_autoptr(json_t) rest = json_copy(form);
    json_object_del(rest, "testable");
    json_object_del(rest, "quotes");
    for (gsize i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        append_section(text, SECTIONS[i].key, SECTIONS[i].title,
                       json_object_get(form, SECTIONS[i].key), marks);
        json_object_del(rest, SECTIONS[i].key);
    }
    FOR_EACH_MEMBER (key, value, rest)
        append_section(text, key, key, value, NULL);
    return g_string_free(text, FALSE);
}

char *spec_render(json_t *form)
{
    return render(form, json_object_get(form, "quotes") ?: json_null());
}

char *spec_render_for_model(json_t *form)
{
    g_autoptr(json_t) shown = json_deep_copy(form);
    spec_drop_claims(shown);
    FOR_EACH_MEMBER (key, value, form)
        if (showing_of(key) == WITHHELD)
            json_object_del(shown, key);
    return render(shown, NULL);
}

/* A sentence goes if it has a figure and speaks of results, unless it is plainly a rule. */
char *spec_strip_claims(const char *plain)
{
    g_auto(GStrv) sentences = g_regex_split_simple("(\\n|(?<=[.!?]) )", plain, 0, 0);
    GString *kept = g_string_new(NULL);
    for (char **sentence = sentences; *sentence; sentence++)
        if (!strpbrk(*sentence, G_CSET_DIGITS) ||
            !g_regex_match_simple(OF_RESULTS, *sentence, G_REGEX_CASELESS, 0) ||
            g_regex_match_simple(
                "\\b(buy|sell|enter|exit|hold|rank|stop)\\b(?![ -]and[ -]hold)(?<!and.hold)",
                *sentence, G_REGEX_CASELESS, 0))
            g_string_append(kept, *sentence);
    return g_string_free(kept, FALSE);
}
