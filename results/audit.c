#include "results/audit.h"

#include <math.h>

#include "market/own_bars.h"

#define ROUNDING 1e-9

typedef struct {
    const Bars *bars;
    const Ledger *ledger;
    double cash, spread;
    double rate; /* NaN where the commission is a fee or a function */
    bool on_close;
} Audit;

/* What changes at one bar. Each trade adds a few terms, so the replay is linear. */
typedef struct {
    double cash, units, doubt;
} Change;

static gsize all_trades(const Ledger *ledger)
{
    return ledger->trade_count + ledger->open_count;
}

/* Some price files have an open or a close a little outside the range. It traded all the same. */
static char *check_fill(const Audit *audit, gsize bar, double price, const char *what)
{
    double low = INFINITY, high = -INFINITY;
    for (Column column = 0; column < COLUMN_VOLUME; column++) {
        low = fmin(low, audit->bars->columns[column][bar]);
        high = fmax(high, audit->bars->columns[column][bar]);
    }
    if (price >= low - fabs(low) * ROUNDING && price <= high + fabs(high) * ROUNDING)
        return NULL;
    return g_strdup_printf(
        "%s filled at %.8g on %s (bar %zu), when prices ran only from %.8g to %.8g; %s", what,
        price, BAR_AT(audit->bars, bar), bar, low, high,
        audit->on_close
            ? "with trade_on_close=True backtesting.py fills stop orders across a gap"
            : "backtesting.py can do that with an order that has both stop= and limit=");
}

static char *check_terms(const Audit *audit, const Trade *trade, bool is_closed)
{
    double due = audit->rate * fabs(trade->size) * (trade->entry_price + trade->exit_price);
    if (trade->entry_bar < audit->ledger->warmup_bars)
        return g_strdup("opened during the warm-up, which buy-and-hold leaves out");
    if (trade->exit_bar + audit->on_close < trade->entry_bar)
        return g_strdup("closed before it opened");
    if (isnan(due) && trade->commission < 0)
        return g_strdup_printf("was paid %.8g by the script's own commission", -trade->commission);
    if (is_closed && fabs(trade->commission - due) > fabs(due) * ROUNDING)
        return g_strdup_printf("paid %.8g in commission, where %.8g was due", trade->commission,
                               due);
    return NULL;
}

static char *check_trade(const Audit *audit, const Trade *trade, bool is_closed)
{
    double before_spread = trade->entry_price / (1 + copysign(audit->spread, trade->size));
    char *fault = check_fill(audit, trade->entry_bar, before_spread, "an entry");
    if (!fault && is_closed)
        fault = check_fill(audit, trade->exit_bar, trade->exit_price, "an exit");
    g_autofree char *wrong = fault ? NULL : check_terms(audit, trade, is_closed);
    if (!wrong)
        return fault;
    return g_strdup_printf("the trade of %s %s", BAR_AT(audit->bars, trade->entry_bar), wrong);
}

/* With a plain rate, each side's commission is known and is charged at its bar; under
 * trade_on_close, a bar later. Otherwise only the total is known, so an open trade leaves doubt. */
static void add_trade(const Audit *audit, Change *changes, const Trade *trade, bool is_closed)
{
    gsize entry = trade->entry_bar, end = audit->bars->count;
    gsize exit = is_closed ? MAX(trade->exit_bar, entry) : end;
    double cost = trade->size * trade->entry_price;
    bool is_exact = !isnan(audit->rate) && !audit->on_close;
    double on_entry = is_exact ? audit->rate * fabs(cost) : 0;
    changes[entry].cash -= cost + on_entry;
    changes[entry].units += trade->size;
    changes[exit].cash += trade->size * trade->exit_price - (trade->commission - on_entry);
    changes[exit].units -= trade->size;
    if (!is_exact) {
        double doubt =
            is_closed ? fabs(trade->commission) : 0.1 * fabs(cost); /* the highest rate */
        changes[MIN(entry, trade->exit_bar)].doubt += doubt;
        changes[MIN(exit + audit->on_close, end)].doubt -= doubt;
        /* A fixed fee is paid once on entry, but reported again with each part that is closed. */
        changes[exit].doubt += isnan(audit->rate) && is_closed ? fabs(trade->commission) / 2 : 0;
    }
}

static char *check_equity(const Audit *audit)
{
    const Ledger *ledger = audit->ledger;
    gsize count = audit->bars->count;
    g_autofree Change *changes = g_new0(Change, count + 1);
    double turnover = audit->cash;
    for (gsize i = 0; i < all_trades(ledger); i++) {
        const Trade *trade = &ledger->trades[i];
        add_trade(audit, changes, trade, i < ledger->trade_count);
        turnover += fabs(trade->size) * (trade->entry_price + trade->exit_price);
    }

    Change held = {audit->cash, 0, turnover * ROUNDING / 100 + audit->cash * ROUNDING};
    bool is_ruined = false;
    for (gsize bar = 0; bar < count; bar++) {
        held.cash += changes[bar].cash;
        held.units += changes[bar].units;
        held.doubt += changes[bar].doubt;
        double due =
            is_ruined ? 0
                      : fmax(held.cash + held.units * audit->bars->columns[COLUMN_CLOSE][bar], 0);
        /* The library fills the warm-up with the first value that it has. */
        gsize first = ledger->warmup_bars + 1;
        bool is_filled =
            bar < first && first < count && ledger->equity[bar] == ledger->equity[first];
        if (!is_filled && !(fabs(ledger->equity[bar] - due) <= held.doubt)) {
            return g_strdup_printf(
                "the equity on %s (bar %zu) is %.2f, but the trades add up to %.2f",
                BAR_AT(audit->bars, bar), bar, ledger->equity[bar], due);
        }
        is_ruined = ledger->equity[bar] == 0;
    }
    return NULL;
}

char *audit_own_bars(const Bars *given, const Bars *own)
{
    g_autoptr(Bars) real = own_bars_as_given(given, own);
    if (real)
        return NULL;
    return g_strdup(
        "the script changed the prices themselves, so its trades are at prices that never traded");
}

char *audit_ledger(const Bars *bars, const Ledger *ledger, const json_t *settings)
{
    bool has_fee = json_number_value(json_object_get(settings, "fee_per_order")) != 0;
    Audit audit = {
        .bars = bars,
        .ledger = ledger,
        .cash = json_get_number(settings, "cash"),
        .spread = json_number_value(json_object_get(settings, "spread")),
        .rate = has_fee ? NAN : json_get_number(settings, "commission"),
        .on_close = json_get_flag(settings, "trade_on_close"),
    };
    for (gsize i = 0; i < all_trades(ledger); i++) {
        char *fault = check_trade(&audit, &ledger->trades[i], i < ledger->trade_count);
        if (fault)
            return fault;
    }
    return check_equity(&audit);
}
