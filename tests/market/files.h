/* Price files in the scratch home, and backtests' bars from them. */
#pragma once

#include "tests/support/unit.h"

#include "base/paths.h"
#include "market/data/assemble.h"
#include "market/exchange.h"
#include "market/flow_columns.h"
#include "tests/market/home.h"

#define DAY_OF_2024(day) ((19722 + (gint64)(day)) * NANOSECONDS_PER_DAY) /* 1 is 1 January */

/* Of the last load(). */
static Warnings *warnings;
static json_t *terms;
static GError *error;

static inline void put(const char *name, const char *text)
{
    g_autofree char *path = path_in_home(name);
    assert_true(file_write(path, text, strlen(text), NULL));
}

/* `count` weekdays from 2021 on, with closes from 101 that rise on each session of `exchange`. Its
 * holidays repeat the close if `is_filled`, and are otherwise left out. */
static inline void put_sessions(const char *name, const char *exchange, int count, bool is_filled)
{
    g_autoptr(GString) text = g_string_new("Date,Close\n");
    for (gint64 day = 18631, close = 100; count > 0; day++) {
        bool is_open = exchange_is_open(exchange_named(exchange, NULL), day);
        count -= weekday_of(day) < 5;
        if (is_open || (is_filled && weekday_of(day) < 5))
            g_string_append_printf(text, "%s,%d\n", BAR_TIME(day * NANOSECONDS_PER_DAY),
                                   (int)(close += is_open));
    }
    put(name, text->str);
}

/* `request` is JSON with ' for " and @ for the scratch folder. */
static inline Bars *load(const char *request)
{
    g_autoptr(GString) text = g_string_new(request);
    g_string_replace(text, "'", "\"", 0);
    g_string_replace(text, "@", SHORT(g_strconcat(g_getenv("RBI_HOME"), "/", NULL)), 0);
    g_autoptr(json_t) parsed = json_loads(text->str, 0, NULL), sources = sources_of_request(parsed);
    assert_non_null(parsed);
    set_json(&warnings, warnings_new());
    set_json(&terms, NULL);
    g_clear_error(&error);
    Wanted wanted = {json_get_string(parsed, "data"), sources, json_object_get(parsed, "options"),
                     json_object_get(parsed, "settings"), .manner = {.is_for_backtest = true}};
    return assemble(&wanted, &terms, warnings, &error);
}

static inline Bars *must_load(const char *request)
{
    Bars *bars = load(request);
    assert_string_equal(error ? error->message : "", "");
    return bars;
}

#define assert_refused(request, part)                                                              \
    do {                                                                                           \
        assert_null(load(request));                                                                \
        assert_error(error, ERROR_INPUT, part);                                                    \
    } while (0)

#define assert_warned(kind, part)                                                                  \
    assert_contains(json_get_string(warnings_find(warnings, kind), "message"), part)

/* Returns text like "1 - 2.5", with - for NaN. */
static inline char *spell(const double *values, gsize count)
{
    GString *text = g_string_new(NULL);
    for (gsize i = 0; values && i < count; i++)
        g_string_append_printf(text, isnan(values[i]) ? "%s-" : "%s%.6g", i ? " " : "", values[i]);
    return g_string_free(text, FALSE);
}

#define assert_values(values, count, expected)                                                     \
    assert_string_equal(SHORT(spell(values, count)), expected)
#define assert_field(bars, field, member, expected)                                                \
    assert_values(universe_series((bars)->universe, field, member), (bars)->count, expected)
#define assert_column(bars, name, expected)                                                        \
    assert_values(flow_find(bars, name), (bars)->count, expected)
