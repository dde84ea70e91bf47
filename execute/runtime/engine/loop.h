/* The bar loop, in place of the one in Backtest.run(). */
#pragma once

#include "execute/runtime/engine/python.h"

typedef struct {
    PyObject *indicators; /* by the name of the strategy's attribute */
    PyArrayObject *equity;
    PyObject *watcher;
    Py_ssize_t warned; /* the library itself cancels this many orders, since it warns of them */
    Py_ssize_t start, stop;
} Loop;

/* How many orders were dropped for lack of cash without the library, and so without a warning. */
extern Py_ssize_t loop_cancelled;

/* Passes on what the strategy or the broker raises, which includes running out of money. */
bool loop_run(const Loop *loop);
