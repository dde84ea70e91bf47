/* Placing, moving and cancelling orders. They are the library's own objects, in its own list, and
 * are logged as execute/runtime/watch.py logs them. */
#pragma once

#include "execute/runtime/engine/account.h"

/* `log` is the watcher's bytearray, which may grow to `most_bytes`. */
bool orders_install(PyObject *log, Py_ssize_t most_bytes);
