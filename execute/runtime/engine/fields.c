#include "execute/runtime/engine/fields.h"

/* Python's comparison, since a size of numpy's gives a truth value of numpy's. */
static PyObject *compare_size(PyObject *self, PyObject *field, int comparison)
{
    OWNED size = PyObject_GetAttr(self, field);
    OWNED zero = PyLong_FromLong(0);
    return size && zero ? PyObject_RichCompare(size, zero, comparison) : NULL;
}

static PyObject *order_is_long(PyObject *self)
{
    return compare_size(self, names.order_size, Py_GT);
}

static PyObject *order_is_short(PyObject *self)
{
    return compare_size(self, names.order_size, Py_LT);
}

static PyObject *trade_is_long(PyObject *self)
{
    return compare_size(self, names.trade_size, Py_GT);
}

static PyObject *get_of_order(PyObject *trade, PyObject *which, PyObject *field)
{
    OWNED order = PyObject_GetAttr(trade, which);
    return order && order != Py_None ? PyObject_GetAttr(order, field) : Py_XNewRef(order);
}

static PyObject *trade_sl(PyObject *self)
{
    return get_of_order(self, names.trade_sl, names.order_stop);
}

static PyObject *trade_tp(PyObject *self)
{
    return get_of_order(self, names.trade_tp, names.order_limit);
}

typedef struct {
    double size, entry, price;
} OpenTrade;

/* An open trade has paid no commission yet, by the library's count, and is worth the last price. */
static bool read_open_trade(PyObject *self, OpenTrade *trade)
{
    double exit, commissions;
    trade->price = current_price(CLOSE);
    return read_own_size(self, &trade->size) &&
           read_field(self, names.trade_entry_price, &trade->entry) &&
           read_field(self, names.trade_exit_price, &exit) && exit == 0 &&
           read_field(self, names.commissions, &commissions) && commissions == 0;
}

static PyObject *normal_or_declined(double value)
{
    return isnormal(value) ? new_float64(value) : DECLINED;
}

static PyObject *trade_pl(PyObject *self)
{
    OpenTrade trade;
    return read_open_trade(self, &trade)
               ? normal_or_declined(trade.size * (trade.price - trade.entry))
               : DECLINED;
}

static PyObject *trade_pl_pct(PyObject *self)
{
    OpenTrade trade;
    return read_open_trade(self, &trade) && isnormal(trade.size * trade.entry)
               ? normal_or_declined(copysign(1, trade.size) * (trade.price / trade.entry - 1))
               : DECLINED;
}

static PyObject *trade_value(PyObject *self)
{
    OpenTrade trade;
    return read_open_trade(self, &trade) ? normal_or_declined(fabs(trade.size) * trade.price)
                                         : DECLINED;
}

static PyObject *order_fields, *trade_fields; /* "size": "_Order__size", and so on */

static PyObject *replace(PyObject *fields, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords)
{
    PyObject *self = arguments[0];
    if (count != 1 || !keywords)
        return DECLINED;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords); i++)
        if (!PyDict_GetItem(fields, PyTuple_GET_ITEM(keywords, i)))
            return DECLINED;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords); i++)
        if (PyObject_SetAttr(self, PyDict_GetItem(fields, PyTuple_GET_ITEM(keywords, i)),
                             arguments[count + i]) != 0)
            return NULL;
    return Py_NewRef(self);
}

static PyObject *replace_in_order(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return replace(order_fields, arguments, count, keywords);
}

static PyObject *replace_in_trade(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return replace(trade_fields, arguments, count, keywords);
}

static const ShortcutRow ORDER_ROWS[] = {
    {"size", .field = &names.order_size},
    {"limit", .field = &names.order_limit},
    {"stop", .field = &names.order_stop},
    {"sl", .field = &names.order_sl},
    {"tp", .field = &names.order_tp},
    {"parent_trade", .field = &names.order_trade},
    {"tag", .field = &names.order_tag},
    {"is_long", order_is_long},
    {"is_short", order_is_short},
    {"_replace", .call = replace_in_order},
    {0},
};

static const ShortcutRow TRADE_ROWS[] = {
    {"size", .field = &names.trade_size},
    {"entry_price", .field = &names.trade_entry_price},
    {"entry_bar", .field = &names.trade_entry_bar},
    {"tag", .field = &names.trade_tag},
    {"_sl_order", .field = &names.trade_sl},
    {"_tp_order", .field = &names.trade_tp},
    {"sl", trade_sl},
    {"tp", trade_tp},
    {"is_long", trade_is_long},
    {"pl", trade_pl},
    {"pl_pct", trade_pl_pct},
    {"value", trade_value},
    {"_replace", .call = replace_in_trade},
    {0},
};

bool fields_install(void)
{
    order_fields =
        Py_BuildValue("{sO sO}", "size", names.order_size, "stop_price", names.order_stop);
    trade_fields = Py_BuildValue("{sO sO sO}", "size", names.trade_size, "exit_price",
                                 names.trade_exit_price, "exit_bar", names.trade_exit_bar);
    return order_fields && trade_fields && shortcuts_add(imported(LIBRARY, "Order"), ORDER_ROWS) &&
           shortcuts_add(imported(LIBRARY, "Trade"), TRADE_ROWS);
}
