#include "execute/runtime/engine/queue.h"

/* The orders that were last found resting, and the prices between which all of them stay so. */
static struct {
    PyObject *orders; /* a tuple, or NULL */
    double floor, ceiling;
} resting;

void queue_forget(void)
{
    Py_CLEAR(resting.orders);
}

static bool is_unchanged(void)
{
    Py_ssize_t count = PyList_GET_SIZE(broker.orders);
    bool is_same = resting.orders && PyTuple_GET_SIZE(resting.orders) == count;
    for (Py_ssize_t i = 0; is_same && i < count; i++)
        is_same = PyTuple_GET_ITEM(resting.orders, i) == PyList_GET_ITEM(broker.orders, i);
    return is_same;
}

static bool is_within_bounds(void)
{
    return current_price(HIGH) < resting.ceiling && current_price(LOW) > resting.floor;
}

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

/* Fails at a market order that it cannot drop. A stop is reached before its limit counts. */
static bool survey(Py_ssize_t *cancelled)
{
    queue_forget();
    resting.floor = -INFINITY;
    resting.ceiling = INFINITY;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(broker.orders); i++) {
        PyObject *order = PyList_GET_ITEM(broker.orders, i);
        double size, stop, limit = 0;
        if (!read_field(order, names.order_size, &size) ||
            !read_field(order, names.order_stop, &stop) ||
            (stop == 0 && !read_field(order, names.order_limit, &limit)))
            return false;
        if (stop != 0 || limit != 0) {
            double trigger = stop != 0 ? stop : limit;
            if ((stop != 0) == (size > 0))
                resting.ceiling = fmin(resting.ceiling, trigger);
            else
                resting.floor = fmax(resting.floor, trigger);
        } else if (cancelled && is_within_bounds() && is_unaffordable(order, size) &&
                   PyList_SetSlice(broker.orders, i, i + 1, NULL) == 0) {
            ++*cancelled;
            i--;
        } else {
            return false;
        }
    }
    resting.orders = PyList_AsTuple(broker.orders);
    PyErr_Clear();
    return true;
}

bool queue_is_idle(Py_ssize_t *cancelled)
{
    return (is_unchanged() || survey(cancelled)) && is_within_bounds();
}
