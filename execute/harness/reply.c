#include "execute/harness/reply.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/message.h"
#include "broker/terms.h"
#include "execute/harness/bookkeeping.h"
#include "execute/harness/reply_library.h"
#include "execute/harness/weights.h"

#define MAX_HEADER (256 * KIB)
#define MOST_VALUES 200

/* Resampling can fill gaps, and so make more bars than it was given. */
static gsize most_own_bars(const Bars *bars)
{
    return 10 * bars->count;
}

gsize reply_size_limit(const Bars *bars)
{
    if (bars->universe)
        return MAX_HEADER +
               sizeof(double) * (bars->count + 1) * (universe_count(bars->universe) + 1);
    return MAX_HEADER + 2 * sizeof(Order) * MOST_ORDERS + SERIES_MOST_BYTES +
           MOST_TRADES * sizeof(OpenTrade) +
           sizeof(double) * (STANDARD_COLUMNS + 2) * most_own_bars(bars);
}

static json_t *take_header(Cursor *cursor)
{
    const char *newline =
        memchr(cursor->at, '\n', MIN((gsize)(cursor->end - cursor->at), MAX_HEADER));
    if (!newline)
        return NULL;
    json_t *header = json_loadb(cursor->at, newline - cursor->at, JSON_REJECT_DUPLICATES, NULL);
    cursor->at = newline + 1;
    return header;
}

static bool is_sound(const Bars *bars)
{
    for (gsize i = 0; i < bars->count; i++) {
        if (bars->time[i] == G_MININT64 ||
            (bars->clock.zone && !bar_time_is_valid(bars->time[i])) ||
            (i > 0 && bars->time[i] <= bars->time[i - 1]))
            return false;
        for (Column column = 0; column < COLUMN_VOLUME; column++)
            if (!is_amount(bars->columns[column][i]))
                return false;
    }
    return true;
}

static bool take_own_bars(Cursor *cursor, const json_t *header, const Bars *given, Bars **bars,
                          GError **error)
{
    json_int_t count = given->universe ? 0 : json_get_integer(header, "own_bars");
    if (count == 0)
        return true;
    if (count < 2 || (gsize)count > most_own_bars(given))
        return error_set(error, ERROR_STRATEGY,
                         "the script turned %zu bars into %" JSON_INTEGER_FORMAT "\n"
                         "give it " SETTING("data") " with the bar size that it was written for",
                         given->count, count);
    *bars = bars_new();
    bars_reserve(*bars, count);
    (*bars)->count = count;
    (*bars)->clock = given->clock;
    bool is_whole = take(cursor, (*bars)->time, count * sizeof(gint64));
    for (Column column = 0; column < STANDARD_COLUMNS && is_whole; column++)
        is_whole = take(cursor, (*bars)->columns[column], count * sizeof(double));
    return (is_whole && is_sound(*bars)) ||
           reply_is_malformed("the script's own bars repeat a time or lack a price", error);
}

static bool take_orders(Cursor *cursor, const json_t *header, gsize bar_count, Backtest *backtest)
{
    double count = json_get_number(header, "orders");
    if (!is_index(count, MIN(MOST_ORDERS, cursor_room(cursor, sizeof(Order))) + 1))
        return false;
    backtest->order_count = (gsize)count;
    backtest->orders = g_new0(Order, backtest->order_count + 1);
    take(cursor, backtest->orders, backtest->order_count * sizeof(Order));
    for (const Order *order = backtest->orders; order < backtest->orders + backtest->order_count;
         order++)
        if (!is_index(order->bar + 1, bar_count + 2) || !is_index(order->kind, ORDER_KINDS) ||
            !is_index(order->flags, ORDER_FLAGS))
            return false;
    return true;
}

/* Those that only the harness can see. They are told, and change no figure. */
static void take_corrections(const json_t *header, gsize bar_count, Tally *tally)
{
    for (Correction i = CORRECT_EXCLUSIVE_ORDERS; i < CORRECTIONS; i++) {
        const json_t *pair =
            json_object_get(json_object_get(header, "corrections"), CORRECTION_TEXTS[i].kind);
        double count = json_number_value(json_array_get(pair, 0)),
               bar = json_number_value(json_array_get(pair, 1));
        if (is_index(count, MOST_ORDERS + 1) && is_index(bar, bar_count))
            tally->corrections[i] = (Departures){(size_t)count, (size_t)bar};
    }
}

static bool take_native(Cursor *cursor, const json_t *header, const BacktestJob *job,
                        Backtest *backtest, GError **error)
{
    gsize bar_count = (backtest->own_bars ?: job->bars)->count;
    double count = json_get_number(header, "fees");
    if (!is_index(count, cursor_room(cursor, sizeof(double))))
        return reply_is_malformed("its account is missing", error);
    g_autofree double *numbers = g_new0(double, (gsize)count + 1);
    take(cursor, numbers, ((gsize)count + 1) * sizeof(double));
    if (!take_orders(cursor, header, bar_count, backtest))
        return reply_is_malformed("an order is missing or out of range", error);
    if (!bookkeeping_run(job, &(Statement){numbers + 1, (gsize)count, numbers[0]}, backtest, error))
        return false;
    take_corrections(header, bar_count, &backtest->tally);
    return true;
}

static bool take_reference(Cursor *cursor, const json_t *header, const BacktestJob *job,
                           Backtest *backtest, GError **error)
{
    const Bars *bars = backtest->own_bars ?: job->bars;
    if (!reply_take_library_ledger(cursor, header, bars, backtest))
        return reply_is_malformed("a trade or the equity is missing or out of range", error);
    if (job->detail != DETAIL_ALL)
        return true;
    if (!reply_take_library_book(cursor, header, bars, backtest))
        return reply_is_malformed("an open trade or a pending order is missing or out of range",
                                  error);
    return take_orders(cursor, header, bars->count, backtest) ||
           reply_is_malformed("an order is missing or out of range", error);
}

static bool check_ledger(const Ledger *ledger, gsize bar_count, GError **error)
{
    if (ledger->trade_count > MOST_TRADES || ledger->open_count > MOST_TRADES)
        return error_set(error, ERROR_STRATEGY,
                         "the strategy made more than the limit of %d trades\n"
                         "use a shorter period, or trade less often",
                         MOST_TRADES);
    for (gsize i = 0; i < ledger->trade_count + ledger->open_count; i++)
        if (!is_sound_trade(&ledger->trades[i]))
            return reply_is_malformed("a trade is out of range", error);
    for (gsize i = 0; i < bar_count; i++)
        if (!is_amount(ledger->equity[i]) || ledger->equity[i] < 0)
            return reply_is_malformed("the equity is out of range", error);
    return true;
}

static bool take_account(Cursor *cursor, const json_t *header, const BacktestJob *job,
                         Backtest *backtest, GError **error)
{
    gsize bar_count = (backtest->own_bars ?: job->bars)->count;
    if (job->bars->universe)
        return weights_take(cursor, header, job, backtest, error) &&
               (job->detail == DETAIL_ORDERS || check_ledger(&backtest->ledger, bar_count, error));
    if (job->detail == DETAIL_ORDERS)
        return take_orders(cursor, header, bar_count, backtest) ||
               reply_is_malformed("an order is missing or out of range", error);
    double warmup = json_get_number(header, "warmup");
    if (!is_index(warmup, bar_count))
        return reply_is_malformed("a count is out of range", error);
    backtest->ledger.warmup_bars = (gsize)warmup;
    return (job->engine == ENGINE_NATIVE ? take_native : take_reference)(cursor, header, job,
                                                                         backtest, error) &&
           check_ledger(&backtest->ledger, bar_count, error);
}

static bool take_details(Cursor *cursor, const json_t *header, const BacktestJob *job,
                         Backtest *backtest, GError **error)
{
    gsize bar_count = (backtest->own_bars ?: job->bars)->count;
    if (!take_account(cursor, header, job, backtest, error))
        return false;
    if (job->detail != DETAIL_LEDGER && !job->bars->universe &&
        !series_take(cursor, header, bar_count, &backtest->series))
        return reply_is_malformed("an indicator is missing or out of range", error);
    return cursor->at == cursor->end || reply_is_malformed("it has the wrong length", error);
}

/* The library trades fractions by making the unit small. */
static double unit_of(const BacktestJob *job, const json_t *settings)
{
    double own = json_get_number(settings, "fractional_unit");
    if (job->engine == ENGINE_NATIVE || !json_get_flag(settings, "fractional"))
        return 1;
    return own > 0 ? own : FRACTIONAL_UNIT;
}

/* Keeps short names with numbers, truth values, nulls and short text. */
static json_t *clean_values(json_t *values)
{
    json_t *clean = json_object();
    FOR_EACH_MEMBER (key, value, values) {
        if (json_object_size(clean) == MOST_VALUES || json_is_object(value) || json_is_array(value))
            continue;
        json_object_set_new(clean, EXCERPT(key, 60),
                            json_is_string(value)
                                ? json_string(EXCERPT(json_string_value(value) ?: "", 60))
                                : json_incref(value));
    }
    return clean;
}

static bool report_exception(const json_t *header, const char *code, GError **error)
{
    g_autofree char *message = text_excerpt(json_get_string(header, "message") ?: "", 600);
    g_autofree char *advice = message_excerpt(json_get_string(header, "advice") ?: "", 400);
    const char *gap = *advice ? "\n" : "";
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    json_int_t number = json_get_integer(header, "line");
    if (number < 1 || number > g_strv_length(lines))
        return error_set(error, ERROR_STRATEGY, "the strategy failed: %s%s%s", message, gap,
                         advice);
    return error_set(error, ERROR_STRATEGY, "the strategy failed at line %d: %s\n  %d | %s%s%s",
                     (int)number, message, (int)number, EXCERPT(lines[number - 1], 160), gap,
                     advice);
}

static bool report_misuse(const json_t *header, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(json_get_string(header, "message") ?: "", "\n", 2);
    g_autofree char *cause = text_excerpt(halves[0] ?: "", 300);
    g_autofree char *advice = message_excerpt(halves[0] && halves[1] ? halves[1] : "", 600);
    return error_set(error, ERROR_INPUT, "%s\n%s", cause, advice);
}

static bool check_status(const json_t *header, const BacktestJob *job, GError **error)
{
    const char *status = json_get_string(header, "status") ?: "";
    Limit limit;
    if (g_str_equal(status, "raised"))
        return report_exception(header, job->code, error);
    if (g_str_equal(status, "usage"))
        return report_misuse(header, error);
    if (g_str_equal(status, "limit") && limit_from_name(json_get_string(header, "limit"), &limit))
        return limit_error(&job->limits, limit, error);
    return g_str_equal(status, "done") ||
           reply_is_malformed("its first line is not a header", error);
}

Backtest *reply_parse(GBytes *reply, const BacktestJob *job, GError **error)
{
    Cursor cursor = {bytes_text(reply), bytes_text(reply) + g_bytes_get_size(reply)};
    g_autoptr(json_t) header = take_header(&cursor);
    g_autoptr(Backtest) backtest = g_new0(Backtest, 1);
    backtest->settings = clean_values(json_object_get(header, "settings"));
    json_object_update_new(backtest->settings, json_deep_copy(job->settings)); /* rbi knows these */
    backtest->unit = unit_of(job, backtest->settings);
    if (!check_status(header, job, error) ||
        !take_own_bars(&cursor, header, job->bars, &backtest->own_bars, error) ||
        !take_details(&cursor, header, job, backtest, error))
        return NULL;

    backtest->strategy = text_excerpt(json_get_string(header, "strategy") ?: "", 80);
    const char *fallback = json_get_string(header, "fallback");
    backtest->fallback = fallback ? text_excerpt(fallback, 200) : NULL;
    backtest->params = clean_values(json_object_get(header, "params"));
    double seconds = json_get_number(header, "seconds");
    backtest->seconds += seconds >= 0 ? MIN(seconds, job->limits.of[LIMIT_TIME]) : 0;
    double own = json_get_number(header, "own_seconds");
    backtest->own_seconds = isnan(own) ? NAN : CLAMP(own, 0, backtest->seconds);
    return g_steal_pointer(&backtest);
}
