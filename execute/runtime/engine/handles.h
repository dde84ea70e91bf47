/* The Python objects that stand for the broker's orders and trades. */
#pragma once

#include "execute/runtime/engine/account.h"

/* An order is a ticket of the broker, and a trade a lot. Each has one object, until the reset. */
typedef struct {
    PyObject ob_base;
    Id id;
    PyObject *tag; /* an entry order's; may be NULL */
} Handle;

/* These return new references. `tag`, which may be NULL, is for an order that is new. */
PyObject *handles_order(Id ticket, PyObject *tag);
PyObject *handles_trade(Id lot);
PyObject *handles_tag(Id ticket);

void handles_reset(void);
