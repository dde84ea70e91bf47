#include <math.h>
#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "cli/universe_view.h"
#include "market/data/add.h"
#include "market/data/assemble.h"
#include "market/data/catalog.h"
#include "market/data/gather.h"
#include "market/data/load.h"
#include "market/data/names.h"
#include "market/dating.h"
#include "market/exchange.h"
#include "market/flow_columns.h"
#include "market/providers/feed.h"
#include "pipeline/run/disk_use.h"
#include "store/accounts.h"

#define USAGE "show SPEC | add NAME FILE | fetch SPEC | list"

static gboolean refresh, is_universe;

static const GOptionEntry OPTIONS[] = {
    {"refresh", 0, 0, G_OPTION_ARG_NONE, &refresh, "With fetch: replace all that is cached", NULL},
    {"universe", 0, 0, G_OPTION_ARG_NONE, &is_universe,
     "With show or add: take every symbol of the file", NULL},
    {NULL},
};

static json_t *bar_to_json(const Bars *bars, gsize row)
{
    json_t *bar = json_pack("{s:o}", "time", bar_time_to_json(bars->time[row]));
    for (guint i = 0; i < STANDARD_COLUMNS; i++) {
        g_autofree char *key = g_ascii_strdown(bars->names[i], -1);
        json_object_set_new(bar, key, json_number_or_null(bars->columns[i][row]));
    }
    return bar;
}

static void print_json(const Bars *bars, Warnings *warnings)
{
    json_t *columns = json_array();
    for (guint i = 0; i < bars->column_count; i++)
        json_array_append_new(columns, json_string(bars->names[i]));
    const Exchange *exchange = exchange_of(bars);
    g_autoptr(json_t) document =
        json_pack("{s:I, s:o, s:o, s:o, s:s?, s:s?, s:O}", "bars", (json_int_t)bars->count, "first",
                  bar_to_json(bars, 0), "last", bar_to_json(bars, bars->count - 1), "columns",
                  columns, "timezone", bars->clock.zone ? bars->clock.zone->name : NULL, "calendar",
                  exchange ? exchange->name : NULL, "warnings", warnings);
    if (bars->universe)
        json_object_update_new(document, universe_view_json(bars));
    output_json(document);
}

static void print_bar(const char *label, const Bars *bars, gsize row)
{
    g_autofree char *time = bar_time_format(bars_local(bars, row));
    bool has_clock = clock_zone_name(&bars->clock) || dating_lacks_zone(bars);
    output_text("%-5s %-20.*s", label, has_clock ? 30 : 10,
                g_strchomp(g_strdelimit(time, "TZ", ' ')));
    for (guint i = 0; i < STANDARD_COLUMNS; i++)
        if (isnan(bars->columns[i][row]))
            output_text(" %10s", "-");
        else
            output_text(" %10.*g", i == COLUMN_VOLUME ? 12 : 8, bars->columns[i][row]);
    output_text("\n");
}

static void print_text(const char *spec, const Bars *bars, const Warnings *warnings)
{
    output_styled(STYLE_BOLD, "%s: %zu bars\n", spec, bars->count);
    output_text("%26s", "");
    for (guint i = 0; i < STANDARD_COLUMNS; i++)
        output_styled(STYLE_DIM, " %10s", bars->names[i]);
    output_text("\n");
    print_bar("first", bars, 0);
    print_bar("last", bars, bars->count - 1);
    const Exchange *exchange = exchange_of(bars);
    if (bars->clock.zone || dating_lacks_zone(bars))
        output_text("time zone: %s\n", bars->clock.zone ? bars->clock.zone->name : "not known");
    if (exchange)
        output_text("calendar: %s\n", exchange->name);
    g_autofree char *extras = g_strjoinv(", ", bars->names + STANDARD_COLUMNS);
    if (*extras)
        output_text("other columns: %s\n", extras);
    output_warnings(warnings);
}

/* Takes `loaded`, which is NULL after a failure. */
static void print_bars(const char *spec, Bars *loaded, Warnings *warnings)
{
    g_autoptr(Bars) bars = loaded;
    while (bars && flow_is_named(bars->names[bars->column_count - 1]))
        bars_remove_column(bars, bars->column_count - 1);
    if (bars && output_is_json())
        print_json(bars, warnings);
    else if (bars && bars->universe)
        universe_view_print(spec, bars, warnings);
    else if (bars)
        print_text(spec, bars, warnings);
}

static void show(GStrv words, const json_t *options, Warnings *warnings, GError **error)
{
    g_autoptr(json_t) sources = is_universe || gather_is_universe(words[0], options)
                                    ? json_pack("{s:[s]}", "universe", words[0])
                                    : NULL;
    Wanted wanted = {.sources = sources, .options = options};
    print_bars(words[0],
               sources ? assemble(&wanted, NULL, warnings, error)
                       : market_inspect(words[0], options, warnings, error),
               warnings);
}

static void add(GStrv words, const json_t *options, Warnings *warnings, GError **error)
{
    bool was_taken = names_has(words[0]);
    g_autoptr(json_t) settings = flags_read(SETTINGS_OF_DATA, error);
    Bars *bars = settings ? (is_universe ? market_add_universe : market_add)(
                                words[0], words[1], options, settings, warnings, error)
                          : NULL;
    if (was_taken && bars)
        disk_tidy(LOCAL_ACCOUNT, NULL); /* else the next tidying frees the old bars */
    if (was_taken)
        warnings_add(warnings, "replaced_name",
                     "%s was added before, and now names these bars; earlier results keep theirs",
                     words[0]);
    print_bars(words[0], bars, warnings);
}

static void fetch(GStrv words, const json_t *options, Warnings *warnings, GError **error)
{
    if (!feed_find_provider(words[0]) || !gather_is_universe(words[0], NULL)) {
        print_bars(words[0], market_fetch(words[0], options, refresh, warnings, error), warnings);
        return;
    }
    g_auto(GStrv) specs = feed_split(words[0], error);
    for (char **spec = specs; !*error && *spec; spec++) {
        g_autoptr(Warnings) repeated = warnings_new();
        market_update(*spec, options, refresh, repeated, error);
    }
    if (!*error)
        show(words, options, warnings, error);
}

static void print_providers(void)
{
    output_styled(STYLE_DIM, "\n%-24s %-8s %s\n", "PROVIDER, FOR EXAMPLE", "KEY", "HAS");
    bool lacks_any = false;
    for (const Provider *const *each = PROVIDERS; *each; each++) {
        bool lacks_key = provider_lacks_key(*each);
        lacks_any |= lacks_key;
        output_text("%-24s %-8s %s\n", SHORT(provider_example_spec(*each)),
                    lacks_key                ? "missing"
                    : (*each)->keys->setting ? "set"
                                             : "-",
                    (*each)->has);
    }
    if (lacks_any)
        output_text("Save a key with: rbi init --provider NAME\n");
    for (const Provider *const *each = PROVIDERS; *each; each++) {
        g_autofree char *advice = provider_lacks_key(*each) ? provider_advise_key(*each) : NULL;
        if (advice)
            output_text("  %s: %s\n", (*each)->name, advice);
    }
}

static void list(GStrv words G_GNUC_UNUSED, const json_t *options G_GNUC_UNUSED, Warnings *warnings,
                 GError **error G_GNUC_UNUSED)
{
    g_autoptr(json_t) entries = catalog_list(warnings);
    if (output_is_json()) {
        g_autoptr(json_t) document = json_pack("{s:O, s:o, s:O}", "data", entries, "providers",
                                               catalog_list_providers(), "warnings", warnings);
        output_json(document);
        return;
    }
    output_styled(STYLE_DIM, "%-24s %9s  %-10s  %-10s  %s\n", "SPEC", "BARS", "FROM", "TO",
                  "SOURCE");
    FOR_EACH_ITEM (entry, entries) {
        output_text("%-24s %9" JSON_INTEGER_FORMAT "  %.10s  %.10s  %s",
                    json_get_string(entry, "spec"), json_get_integer(entry, "bars"),
                    ON_CLOCK(entry, json_get_string(entry, "from")),
                    ON_CLOCK(entry, json_get_string(entry, "to")),
                    json_get_string(entry, "source") ?: json_get_string(entry, "kind"));
        if (json_object_get(entry, "instruments"))
            output_text(", %" JSON_INTEGER_FORMAT " instruments",
                        json_get_integer(entry, "instruments"));
        const char *note = json_get_string(entry, "note");
        output_text("%s%s\n", note ? ", " : "", note ?: "");
    }
    print_providers();
    output_warnings(warnings);
}

static const struct {
    const char *name;
    guint word_count;
    const char *words;
    void (*run)(GStrv words, const json_t *options, Warnings *warnings, GError **error);
} ACTIONS[] = {
    {"show", 1, "SPEC", show},
    {"add", 2, "NAME FILE", add},
    {"fetch", 1, "PROVIDER:SYMBOL:INTERVAL", fetch},
    {"list", 0, "", list},
};

static bool run_action(GStrv words, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        if (!g_str_equal(words[0], ACTIONS[i].name))
            continue;
        if (g_strv_length(words + 1) != ACTIONS[i].word_count)
            return error_set(error, ERROR_INPUT, "wrong number of arguments\nusage: rbi data %s %s",
                             ACTIONS[i].name, ACTIONS[i].words);
        if (refresh && ACTIONS[i].run != fetch)
            return error_set(error, ERROR_INPUT,
                             "--refresh goes with fetch alone\nuse rbi data fetch SPEC --refresh");
        g_autoptr(json_t) settings = flags_read(SETTINGS_OF_DATA, NULL);
        if (ACTIONS[i].run != add && (!settings || json_object_size(settings) > 0))
            return error_set(error, ERROR_INPUT,
                             "a market and its costs go with add alone\n"
                             "keep them with rbi data add NAME FILE, or pass them to rbi run");
        g_autoptr(json_t) options = flags_data_options();
        g_autoptr(Warnings) warnings = warnings_new();
        ACTIONS[i].run(words + 1, options, warnings, error);
        return *error == NULL;
    }
    return error_set(error, ERROR_INPUT, "there is no action \"%s\"\nusage: rbi data " USAGE,
                     EXCERPT(words[0], 40));
}

static int data_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(
        arguments, (const GOptionEntry *[]){DATA_FLAGS, flags_of(SETTINGS_OF_DATA), OPTIONS, NULL},
        1, 3, error);
    return words && run_action(words, error) ? 0 : ERROR_INPUT;
}

const Command cmd_data = {
    .name = "data",
    .rank = 100,
    .usage = USAGE,
    .summary = "Check, save, download and list price data",
    .details =
        "SPEC is a price file, a name saved with add, sample:GOOG, sample:EURUSD, sample:BTCUSD\n"
        "or PROVIDER:SYMBOL:INTERVAL, with one of the providers that list shows.\n"
        "A name keeps the market and the costs that it is added with. A folder, or a file of\n"
        "several symbols, is added as a universe for a portfolio; sample:SECTORS is a made-up "
        "one.\n\n"
        "  rbi data show prices.csv\n"
        "  rbi data show --universe closes.csv\n"
        "  rbi data add dax export.csv --date-order dmy\n"
        "  rbi data add es es.csv --market futures --multiplier 50 --slippage 0.25points\n"
        "  rbi data fetch binance:BTCUSDT:1h --from 2023\n",
    .main = data_main,
};
