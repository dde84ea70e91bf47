#include "pipeline/fit/needs.h"

#include <string.h>

#include "base/file.h"
#include "base/settings.h"
#include "market/bar_size.h"
#include "market/cell.h"
#include "market/data/samples.h"
#include "market/options.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"

/* In words that no model has sorted, these may name what is traded. Indicators are in capitals too,
 * so a symbol counts only beside a word for trading or holding it. */
#define INSTRUMENT                                                                                 \
    "\\b(?|(?i:(bitcoin|ethereum|gold|crude|nasdaq|s&p ?500|dow jones|nifty|forex))|"              \
    "(SP[XY]|QQQ|NDX|IWM|DIA|TLT|GLD|BTC|ETH|[A-Z]{3,4}[/-]?(?:USDT?|JPY|EUR|GBP|CHF))|"           \
    "(?i:buy|sell|short|long|hold|own|trade|in|on|of) \\$?"                                        \
    "(?!(?:[SEWHDT]E?MA|MA|RSI|ATR|ADX|MACD|CCI|OBV|VWAP|ROC|MFI|SAR|BB|VIX|UTC|[ECP][SD]?T|GMT|"  \
    "EO[DMW]|MO[CO]|OHLCV?|SL|TP|PSAR|DMI|CMF|TSI|TRIX|CAPM|OLS|"                                  \
    "AND|OR|NOT|IF|WHEN|USD|US|ETF|PDF|JSON)\\b)([A-Z]{2,5}))\\b(?!\\()"

static char *find_mention(const Run *run, const char *file)
{
    g_autoptr(GBytes) text = run_hash(run, file) ? run_read(run, file, NULL) : NULL;
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(cell_pattern(INSTRUMENT), bytes_text(text), 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

/* A download's end is the first day that it leaves out. */
static json_t *read_dates(const json_t *origin)
{
    json_t *dates = json_pack("{s:s*}", "from", json_get_string(origin, "start"));
    const char *end = json_get_string(origin, "end");
    gint64 time;
    if (end)
        json_object_set_new(dates, "to",
                            json_string(market_parse_span(end, &time, &(gint64){0}, &(bool){0})
                                            ? BAR_TIME(time - SIZE_OF_DAY)
                                            : ""));
    return dates;
}

static void read_origin(Needs *needs, const json_t *origin)
{
    const char *symbol = json_get_string(origin, "symbol"),
               *sample = json_get_string(origin, "sample");
    const char *interval = json_get_string(origin, "interval");
    needs->who = "script";
    needs->file = g_strdup(symbol && !*symbol ? "" : json_get_string(origin, "file"));
    needs->sample = sample ? g_strconcat(SAMPLE_PREFIX, sample, NULL) : NULL;
    needs->dates = read_dates(origin);
    if (symbol && *symbol)
        json_object_set_new(needs->form, "instruments", json_pack("[{s:s}]", "symbol", symbol));
    if (interval)
        json_object_set_new(needs->form, "bar",
                            json_string(*interval ? interval : "not plain to see"));
}

Needs *needs_of(const Run *run)
{
    Needs *needs = g_new(Needs, 1);
    *needs = (Needs){run_read_json(run, FILE_SPEC_FORM, NULL) ?: json_object(),
                     run->parent ? "revision" : "source",
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     .run = run->id,
                     .verb = plans_count_finished(run) > 0 ? "rerun" : "resume"};
    bool has_form = json_object_get(needs->form, "entry");
    const json_t *origin = run->loads;
    if (origin && json_array_size(json_object_get(needs->form, "instruments")) == 0)
        read_origin(needs, origin);
    FOR_EACH_ITEM (instrument, json_object_get(needs->form, "instruments"))
        if (instrument_symbol(instrument))
            g_ptr_array_add(json_says(instrument, "role", "read") ? needs->read : needs->traded,
                            instrument);
    if (!origin && !run->parent && needs->traded->len == 0)
        needs->mention = find_mention(run, FILE_TEXT) ?: find_mention(run, FILE_SPEC);
    needs->is_unread = !has_form && !run->parent && (needs->mention || run_hash(run, FILE_SPEC));
    g_autoptr(json_t) all =
        json_pack("[O, O?, s?, b]", needs->form, origin, needs->mention, needs->is_unread);
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS | JSON_COMPACT);
    needs->hash = sha256_hex(text, strlen(text));
    return needs;
}

void needs_free(Needs *needs)
{
    json_decref(needs->form);
    json_decref(needs->dates);
    g_ptr_array_unref(needs->traded);
    g_ptr_array_unref(needs->read);
    g_free(needs->file);
    g_free(needs->sample);
    g_free(needs->mention);
    g_free(needs->hash);
    g_free(needs);
}

bool needs_is_portfolio(const Needs *needs)
{
    return json_says(needs->form, "kind", "portfolio");
}

const char *needs_market(const Needs *needs)
{
    const char *market = NULL;
    FOR_EACH_POINTER (const json_t, instrument, needs->traded) {
        const char *own = json_get_string(instrument, "market");
        if (!own || (market && g_ascii_strcasecmp(market, own) != 0))
            return NULL;
        market = own;
    }
    for (const Choice *choice = setting_find("market")->choices; market && choice->label; choice++)
        if (g_ascii_strcasecmp(market, choice->word) == 0)
            return choice->word;
    return NULL;
}

gint64 needs_bar(const Needs *needs)
{
    return bar_size_parse(json_get_string(needs->form, "bar") ?: "");
}

char *instruments_list(const GPtrArray *instruments)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    FOR_EACH_POINTER (const json_t, instrument, instruments)
        g_ptr_array_add(symbols, (char *)instrument_symbol(instrument));
    return cell_list(symbols);
}
