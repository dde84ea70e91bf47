/* Whether the library's broker is needed on this bar. It alone fills orders. */
#pragma once

#include "execute/runtime/engine/account.h"

/* Returns true if no order can fill. On the way it drops market orders that the cash cannot cover,
 * as the broker would, and counts them in `*cancelled`; with NULL, such an order needs the broker.
 */
bool queue_is_idle(Py_ssize_t *cancelled);

/* Call it before the library's broker runs, which alone changes an order's prices. */
void queue_forget(void);
