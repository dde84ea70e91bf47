/* The library's broker holds the orders, the trades and the cash. This reads them cheaply. Every
 * sum is in the library's order of operations, so that it rounds the same way. */
#pragma once

#include "execute/runtime/engine/data.h"

typedef struct {
    PyObject *object, *attributes; /* the broker, and its dict */
    PyObject *strategy, *strategy_attributes;
    PyObject *orders, *trades, *closed_trades, *position;
    double spread, leverage, fixed_commission, relative_commission;
    bool has_plain_commission, trades_on_close, hedges, has_exclusive_orders;
} Broker;

extern Broker broker;

/* native.py has checked that the strategy's broker is of a plain kind. */
bool account_install(PyObject *strategy);

static inline bool is_own_strategy(PyObject *self)
{
    return self == broker.strategy;
}

void account_start_bar(void);

/* Both the engine's and the library's. */
bool account_drop_caches(void);

/* These return false, with no exception, where the library must work it out. */
bool account_read_equity(double *equity);
bool account_read_margin(double *margin);

/* An attribute that is None reads as 0. */
static inline bool read_field(PyObject *object, PyObject *name, double *value)
{
    OWNED field = PyObject_GetAttr(object, name);
    if (!field)
        PyErr_Clear();
    *value = 0;
    return field && (field == Py_None || read_number(field, value));
}

/* Fails for a trade of any other broker. */
static inline bool read_own_size(PyObject *trade, double *size)
{
    OWNED owner = PyObject_GetAttr(trade, names.trade_broker);
    if (!owner)
        PyErr_Clear();
    return owner == broker.object && read_field(trade, names.trade_size, size) && *size != 0;
}
