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

typedef struct {
    Py_ssize_t cancelled;   /* orders dropped for lack of cash, without the library or a warning */
    double seconds_in_next; /* an estimate, from a sample of the bars */
    bool has_handed_over;   /* then the loop ended after that bar */
} Tally;

extern Tally tally;

/* Passes on what the strategy or the broker raises, which includes running out of money. */
bool loop_run(const Loop *loop);
