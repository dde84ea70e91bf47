#include "results/forward/changes.h"

#include <math.h>

#include "market/flow_columns.h"

#define ROUNDING 1e-9
#define STILL_OPEN G_MAXINT64

typedef struct {
    gint64 entry, exit;
    double entry_price, exit_price, size;
} Deal;

static json_t *new_change(const char *kind, gsize count, gint64 first, const char *message)
{
    return json_pack("{s:s, s:I, s:o, s:s}", "kind", kind, "count", (json_int_t)count, "first",
                     bar_time_to_json(first), "message", message);
}

/* Returns the first column that differs, of those that both have in the same place, or -1. The last
 * bar's flows were not yet whole, as they reach to the next bar. */
static int find_other_value(const Bars *old, gsize old_row, const Bars *fresh, gsize row)
{
    for (guint i = 0; i < MIN(old->column_count, fresh->column_count); i++) {
        double before = old->columns[i][old_row], now = fresh->columns[i][row];
        if (before != now && !(isnan(before) && isnan(now)) &&
            g_str_equal(old->names[i], fresh->names[i]) &&
            !(old_row + 1 == old->count && flow_is_named(old->names[i])))
            return (int)i;
    }
    return -1;
}

json_t *changes_in_bars(const Bars *old, const Bars *fresh)
{
    gsize count = 0;
    gint64 first = 0;
    g_autofree char *how = NULL;
    for (gsize i = 0, j = 0; i < old->count;) {
        gint64 before = old->time[i], now = j < fresh->count ? fresh->time[j] : G_MAXINT64;
        int column = before == now ? find_other_value(old, i, fresh, j) : -1;
        if ((before != now || column >= 0) && count++ == 0) {
            first = MIN(before, now);
            how = column < 0 ? g_strdup(before < now ? "which is gone" : "which was not there")
                             : g_strdup_printf("whose %s went from %.10g to %.10g",
                                               flow_bare_name(old->names[column]),
                                               old->columns[column][i], fresh->columns[column][j]);
        }
        i += before <= now;
        j += now <= before;
    }
    if (count == 0)
        return NULL;
    g_autofree char *message =
        count == 1 ? g_strdup_printf("a past bar was rewritten: %s, %s", BAR_TIME(first), how)
                   : g_strdup_printf("%zu past bars were rewritten, the first at %s, %s", count,
                                     BAR_TIME(first), how);
    return new_change("rewritten_bars", count, first, message);
}

static GBytes *pack_rebalances(const Bars *bars, const Allocation *allocation)
{
    gsize first = allocation_first_holding(allocation), count = allocation->count - first;
    Deal *deals = g_new0(Deal, count + 1);
    for (gsize i = first; i < allocation->count; i++)
        deals[i - first] = (Deal){bars->time[MAX(allocation->bars[i], 0)], STILL_OPEN,
                                  .size = allocation_digest(allocation, i)};
    return g_bytes_new_take(deals, count * sizeof *deals);
}

GBytes *changes_pack_trades(const Bars *bars, const Ledger *ledger)
{
    if (ledger->allocation)
        return pack_rebalances(bars, ledger->allocation);
    gsize count = ledger->trade_count + ledger->open_count;
    Deal *deals = g_new0(Deal, count + 1);
    for (gsize i = 0; i < count; i++) {
        const Trade *trade = &ledger->trades[i];
        deals[i] = (Deal){bars->time[trade->entry_bar],
                          i < ledger->trade_count ? bars->time[trade->exit_bar] : STILL_OPEN,
                          trade->entry_price, trade->exit_price, trade->size};
    }
    return g_bytes_new_take(deals, count * sizeof *deals);
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_deals(const void *one, const void *other)
{
    const Deal *a = one, *b = other;
    return ORDER_OF(a->entry, b->entry)
               ?: ORDER_OF(a->exit, b->exit)
                      ?: ORDER_OF(a->entry_price, b->entry_price)
                             ?: ORDER_OF(a->exit_price, b->exit_price);
}

/* Sorted, and with the parts of a trade that was split later as one again. */
static GArray *deals_as_at(GBytes *packed, gint64 until)
{
    gsize size;
    const Deal *all = g_bytes_get_data(packed, &size);
    GArray *deals = g_array_new(FALSE, FALSE, sizeof(Deal));
    for (gsize i = 0; i < size / sizeof *all; i++) {
        Deal deal = all[i];
        if (deal.exit > until)
            deal = (Deal){deal.entry, STILL_OPEN, deal.entry_price, 0, deal.size};
        if (deal.entry <= until)
            g_array_append_val(deals, deal);
    }
    g_array_sort(deals, compare_deals);
    Deal *list = (Deal *)deals->data;
    guint count = 0;
    for (guint i = 0; i < deals->len; i++)
        if (count > 0 && compare_deals(&list[count - 1], &list[i]) == 0)
            list[count - 1].size += list[i].size;
        else
            list[count++] = list[i];
    return g_array_set_size(deals, count);
}

json_t *changes_in_trades(GBytes *old, GBytes *fresh, gint64 until)
{
    g_autoptr(GArray) before = deals_as_at(old, until), now = deals_as_at(fresh, until);
    const Deal *a = (Deal *)before->data, *b = (Deal *)now->data;
    gsize same = 0;
    gint64 first = G_MAXINT64;
    for (guint i = 0, j = 0; i < before->len || j < now->len;) {
        int order = i == before->len ? 1 : j == now->len ? -1 : compare_deals(&a[i], &b[j]);
        if (order == 0 && fabs(a[i].size - b[j].size) <= ROUNDING * fabs(a[i].size))
            same++;
        else
            first = MIN(first, order <= 0 ? a[i].entry : b[j].entry);
        i += order <= 0;
        j += order >= 0;
    }
    gsize count = MAX(before->len, now->len) - same;
    if (count == 0)
        return NULL;
    g_autofree char *message =
        count == 1 ? g_strdup_printf("a past trade changed: the one entered on %s", BAR_TIME(first))
                   : g_strdup_printf("%zu past trades changed, the first entered on %s", count,
                                     BAR_TIME(first));
    return new_change("changed_trades", count, first, message);
}
