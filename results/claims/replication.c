#include "results/claims/replication.h"

#include <math.h>

#include "market/bar_size.h"
#include "market/options.h"

/* Of the source's period. A total needs all of it, give or take a holiday. */
#define ENOUGH_FOR_A_RATE 0.8
#define ENOUGH_FOR_A_TOTAL 0.98

/* Vendors' prices, fill times and bill rates differ by about so much. */
const Tolerance TOLERANCES[] = {
    {"cagr_pct", 1, 0.1, false},
    {"return_annual_pct", 1, 0.1, false},
    {"mean_annual_pct", 1, 0.1, false},
    {"mean_monthly_pct", 0.08, 0.1, false},
    {"return_pct", 2, 0.15, true},
    {"volatility_standard_pct", 1, 0.1, false},
    {"sharpe_standard", 0.1, 0.1, false},
    {"sortino", 0.15, 0.15, false},
    {"max_drawdown_pct", 2, 0.15, false},
    {"win_rate_pct", 3, 0, false},
    {"exposure_pct", 3, 0, false},
    {"expectancy_pct", 0.02, 0.15, false},
    {"trades", 1, 0.1, true},
    {NULL, 0, 0.1, false},
};

typedef struct {
    gint64 from, until; /* on the market's clock */
    bool is_known;      /* at both ends */
} Period;

static gint64 start_of(const char *date, gint64 otherwise)
{
    gint64 start, end;
    return date && market_parse_span(date, &start, &end, &(bool){0}) ? start : otherwise;
}

static gint64 end_of(const char *date, gint64 otherwise)
{
    gint64 start, end;
    return date && market_parse_span(date, &start, &end, &(bool){0}) ? end : otherwise;
}

static Period period_of(const Claimed *claimed)
{
    Period period = {start_of(json_get_string(claimed->period, "from"), FIRST_TIME),
                     end_of(json_get_string(claimed->period, "to"), END_OF_TIME), true};
    period.is_known = period.from > FIRST_TIME && period.until < END_OF_TIME;
    gint64 now = g_get_real_time() * 1000;
    period.until =
        MIN(period.until, period.until < END_OF_TIME ? now : end_of(claimed->published, now));
    if (period.from >= period.until)
        return (Period){FIRST_TIME, end_of(claimed->published, END_OF_TIME), false};
    return period;
}

static bool is_supported(const json_t *claim)
{
    return json_says(claim, "support", "quoted");
}

bool replication_is_wanted(const Claimed *claimed)
{
    return json_array_size(claimed->claims) > 0 ||
           end_of(claimed->published, END_OF_TIME) < END_OF_TIME;
}

bool replication_has_later_bars(const Claimed *claimed, const Bars *bars)
{
    return bars_local(bars, bars->count - 1) >= end_of(claimed->published, END_OF_TIME);
}

G_GNUC_PRINTF(2, 3) static void note(Replication *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(self->notes, json_vsprintf(format, arguments));
    va_end(arguments);
}

#define DATE(time) SHORT(g_strndup(SHORT(bar_time_format(time)), 10))

static double find_share(const Claimed *claimed, const Bars *bars, Rows rows, Period period,
                         Replication *self)
{
    gint64 size = bar_size_of(bars), first = bars_local(bars, rows.before);
    gint64 last = bars_local(bars, rows.last);
    gint64 from = MAX(MAX(period.from, first), claimed->whole_from);
    gint64 until = rows.last + 1 < bars->count ? period.until : MIN(period.until, last + size);
    double whole = (double)period.until - (double)period.from;
    double missing = whole - fmax((double)until - (double)from, 0);
    if (missing <= fmin(5.0 * SIZE_OF_DAY, (1 - ENOUGH_FOR_A_RATE) * whole))
        return 1;
    note(self, "The test covers %.0f%% of the source's period: %s to %s.%s",
         floor(100 * (1 - missing / whole)), DATE(MIN(from, last)), DATE(last),
         from == claimed->whole_from && from > period.from
             ? " Before that, an instrument or a series has no values."
         : rows.before > 1 && first > period.from ? " The bars before that warm up its indicators."
                                                  : "");
    return 1 - missing / whole;
}

static bool is_ruined_by(const Tested *tested, gint64 time)
{
    return tested->bars &&
           tested->ledger->equity[MAX(bars_find_local(tested->bars, time), 1) - 1] == 0;
}

/* Returns the share of the period that was tested, or NaN if the period is not known. */
static double measure_period(const Claimed *claimed, const Tested *own, Replication *self)
{
    Period period = period_of(claimed);
    Rows rows;
    if (!stretch_find(own, MAX(period.from, claimed->whole_from), period.until, &rows)) {
        if (claimed->whole_from >= period.until)
            note(self,
                 "An instrument or a series has no values before %s, and so none in the source's "
                 "period.",
                 DATE(claimed->whole_from));
        else if (is_ruined_by(own, period.from))
            note(self, "The account was wiped out before the source's period.");
        else if (own->bars)
            note(self, "The test has no bars in the source's period: it runs from %s to %s.",
                 DATE(bars_local(own->bars, MAX(own->ledger->warmup_bars, own->unready))),
                 DATE(bars_local(own->bars, own->bars->count - 1)));
        return 0;
    }
    stretch_measure(own, rows, &self->in_period, &self->period_tested);
    if (period.until > end_of(claimed->published, END_OF_TIME))
        note(self, "The source's period runs past its publication, so the two parts overlap.");
    if (period.is_known)
        return find_share(claimed, own->bars, rows, period, self);
    if (json_array_size(claimed->claims) > 0)
        note(self,
             "The source does not give its whole period, so its figures may be of other years.");
    return NAN;
}

static void measure_since(const Claimed *claimed, const Tested *real, Replication *self)
{
    gint64 from = end_of(claimed->published, END_OF_TIME);
    Rows rows;
    if (from == END_OF_TIME) {
        note(self,
             "The source gives no date of publication. Set one to see how it has done since.");
    } else if (!stretch_find(real, MAX(from, claimed->whole_from), END_OF_TIME, &rows)) {
        note(self, is_ruined_by(real, from)
                       ? "The account was wiped out before its publication."
                       : "The test has too few bars after its publication to measure.");
    } else {
        stretch_measure(real, rows, &self->since_published, &self->since_tested);
        const Bars *bars = real->bars;
        gint64 slack = 31 * SIZE_OF_DAY + bar_size_of(bars), last = bars_local(bars, rows.last);
        if (bars_local(bars, rows.before) > from + slack ||
            last < g_get_real_time() * 1000 - 2 * slack)
            note(self, "Since publication, the test covers only %s to %s.",
                 DATE(bars_local(bars, rows.before + 1)), DATE(last));
    }
}

static Claim *compare(const json_t *given, const Metrics *measured, double share)
{
    Claim *claim = g_new(Claim, 1);
    *claim = (Claim){text_excerpt(json_get_string(given, "metric") ?: "", 40),
                     json_get_number(given, "value"),
                     NAN,
                     NAN,
                     json_null(),
                     text_excerpt(json_get_string(given, "quote") ?: "", 400),
                     .where = g_strdup(json_get_string(given, "where"))};
    const Metric *metric = metric_named(claim->metric);
    if (!metric)
        return claim;
    gsize row = 0;
    while (TOLERANCES[row].metric && !g_str_equal(TOLERANCES[row].metric, metric->name))
        row++;
    claim->tolerance = fmax(TOLERANCES[row].points, TOLERANCES[row].share * fabs(claim->claimed));
    claim->measured = measured ? *metric_in(metric, measured) : NAN;
    bool is_covered = TOLERANCES[row].is_total ? share >= ENOUGH_FOR_A_TOTAL
                                               : isnan(share) || share >= ENOUGH_FOR_A_RATE;
    /* A loss never agrees with a claimed profit, however small that is. */
    if (isfinite(claim->measured) && is_covered)
        claim->agrees = json_boolean(fabs(claim->measured - claim->claimed) <= claim->tolerance &&
                                     claim->measured * claim->claimed >= 0);
    return claim;
}

static void conclude(Replication *self, const Claimed *claimed)
{
    bool is_invalid = claimed->is_invalid;
    int agreeing = 0, told = 0, all = (int)self->claims->len;
    FOR_EACH_POINTER (const Claim, claim, self->claims) {
        agreeing += json_is_true(claim->agrees);
        told += json_is_boolean(claim->agrees);
    }
    self->outcome = g_strdup(told == 0          ? "unknown"
                             : agreeing == told ? "reproduced"
                             : agreeing > 0     ? "partly_reproduced"
                                                : "not_reproduced");
    GString *text = g_string_new(NULL);
    if (is_invalid)
        g_string_append(text, "Claims not checked: the backtest is invalid.");
    else if (claimed->is_revised)
        g_string_append(text, "No claims to check: the source's are not about a revised strategy.");
    else if (told == 0)
        g_string_append(
            text,
            all ? "Claims not checked: this data cannot tell."
                : "No claims to check: the source gives no figure that rbi could find in it.");
    else
        g_string_printf(text, "%s: %s%d of %d figure%s.",
                        agreeing == told ? "Reproduced"
                        : agreeing > 0   ? "Partly reproduced"
                                         : "Not reproduced",
                        claimed->departures, agreeing, told,
                        told == 1       ? " agrees"
                        : agreeing == 1 ? "s agrees"
                                        : "s agree");
    if (told > 0 && told < all)
        g_string_append_printf(text, " %d more could not be checked.", all - told);
    const char *departures = told == 0 ? claimed->departures : "";
    const Metrics *since = is_invalid ? NULL : self->since_published;
    if (since && isfinite(since->cagr_pct))
        g_string_append_printf(
            text,
            " Since publication%s%sit returned %+.1f%% a year, against %+.1f%% for buy and hold.",
            *departures ? ", " : " ", departures, since->cagr_pct,
            self->since_tested->buy_hold.cagr_pct);
    self->sentence = g_string_free(text, FALSE);
}

Replication *replication_of(const Claimed *claimed, const Tested *own, const Tested *real)
{
    Replication *self = g_new(Replication, 1);
    *self = (Replication){.claims = g_ptr_array_new_with_free_func(claim_free),
                          .period = json_deep_copy(claimed->period) ?: json_null(),
                          .published = g_strdup(claimed->published),
                          .notes = json_deep_copy(claimed->notes) ?: json_array()};
    double share = measure_period(claimed, own, self);
    self->covered_pct = 100 * share;
    measure_since(claimed, real, self);
    int unsupported = 0;
    FOR_EACH_ITEM (given, claimed->claims) {
        unsupported += !is_supported(given);
        if (is_supported(given))
            g_ptr_array_add(self->claims,
                            compare(given, self->in_period, claimed->is_invalid ? 0 : share));
    }
    FOR_EACH_POINTER (const Claim, claim, self->claims)
        if (!metric_named(claim->metric))
            note(self, "rbi has no metric called %s.", claim->metric);
    if (unsupported > 0)
        note(self,
             "%d figure%s that the model reported %s left out, as no passage of the source was "
             "found to hold %s.",
             unsupported, unsupported > 1 ? "s" : "", unsupported > 1 ? "are" : "is",
             unsupported > 1 ? "them" : "it");
    conclude(self, claimed);
    return self;
}
