/* On most bars a strategy only compares numbers, and does nothing. This finds those bars without
 * Python: it follows the source of next() on plain numbers, and gives up at the first step that
 * could change anything, print, warn or fail, or that it does not know. Python then runs that bar
 * from its start. So giving up is always right. */
#pragma once

#include "execute/runtime/engine/python.h"

/* `indicators` are whole, by the name of the strategy's attribute. With `is_quiet`, nobody reads
 * what it prints. It borrows both until idle_close(). */
bool idle_open(PyObject *strategy, PyObject *indicators, bool is_quiet);
void idle_close(void);

/* Whether next() would do nothing on the present bar. If not, Python must run before the next call.
 * Sets no exception. */
bool idle_is_bar(void);

/* After an idle bar, moves the data and the account past more, but not onto the last before `stop`.
 */
void idle_pass_bars(Py_ssize_t stop);
