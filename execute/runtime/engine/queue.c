#include "execute/runtime/engine/queue.h"

static bool opposes_a_trade(double size)
{
    double held;
    for (Py_ssize_t i = 0; !broker.hedges && i < PyList_GET_SIZE(broker.trades); i++)
        if (!read_field(PyList_GET_ITEM(broker.trades, i), names.trade_size, &held) ||
            (held > 0) != (size > 0))
            return true;
    return false;
}

/* Many scripts size by risk alone, and so place such an order on most bars. */
static bool is_unaffordable(PyObject *order, double size)
{
    OWNED trade = PyObject_GetAttr(order, names.order_trade);
    double price =
        broker.trades_on_close ? double_at(data.prices[CLOSE], data.bar - 1) : current_price(OPEN);
    double margin, units = fabs(size);
    if (trade != Py_None || !broker.has_plain_commission || !(price > 0) ||
        !account_read_margin(&margin))
        return false;
    double commission = broker.fixed_commission + units * price * broker.relative_commission;
    double each = price * (1 + copysign(broker.spread, size)) + commission / units;
    double power = margin * broker.leverage;
    if (!isfinite(units * each) || !isfinite(power))
        return false;
    return units < 1 ? power * units < each : units * each > power && !opposes_a_trade(size);
}

bool queue_is_idle(Py_ssize_t *cancelled)
{
    double high = current_price(HIGH), low = current_price(LOW);
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.orders); i++) {
        PyObject *order = PyList_GET_ITEM(broker.orders, i);
        double size, stop, limit;
        if (!read_field(order, names.order_size, &size) ||
            !read_field(order, names.order_stop, &stop))
            return false;
        if (stop != 0) {
            if (size > 0 ? high >= stop : low <= stop)
                return false;
        } else if (!read_field(order, names.order_limit, &limit)) {
            return false;
        } else if (limit != 0) {
            if (size > 0 ? low <= limit : high >= limit)
                return false;
        } else if (cancelled && is_unaffordable(order, size) &&
                   PyList_SetSlice(broker.orders, i, i + 1, NULL) == 0) {
            ++*cancelled;
            i--;
        } else {
            return false;
        }
    }
    return true;
}
