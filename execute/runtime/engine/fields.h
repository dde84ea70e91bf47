/* The objects through which a strategy reads its account, with the members of the library's own.
 * execute/runtime/account.py completes their classes. */
#pragma once

#include "execute/runtime/engine/account.h"

bool fields_add_types(PyObject *module);

/* Makes the strategy's own ways to its account and its data short. */
bool fields_install(void);
bool fields_open(PyObject *strategy);
void fields_reset(void);

/* Whether that attribute of `owner`'s class only reads the account, or the strategy's data. */
bool fields_is_getter(PyObject *attribute, PyObject *owner);

/* Whether a getter of that name gives the same until an order fills or something is paid. */
bool fields_is_steady(PyObject *name);
