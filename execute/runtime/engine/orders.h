/* What a strategy can ask for, with backtesting.py's arguments and errors. Each request goes to the
 * broker, and into the log. */
#pragma once

#include "execute/runtime/engine/account.h"

/* Methods, as METH_FASTCALL | METH_KEYWORDS. */
typedef PyObject *Method(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords);
#define METHOD(name, function)                                                                     \
    {                                                                                              \
        name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL | METH_KEYWORDS               \
    }
Method orders_close_trade, orders_close_position;
PyObject *orders_cancel(PyObject *order, PyObject *unused);

/* `trade.sl = price` and `trade.tp = price`. */
bool orders_protect(Id lot, bool is_stop, PyObject *price);

/* Empties the log. */
void orders_reset(void);

/* The module's functions; _engine.pyi describes them. */
PyObject *orders_methods(PyObject *module, PyObject *strategy_type);
PyObject *orders_log(PyObject *module, PyObject *unused);
