/* The limit on an account's requests. They are drawn from the store a hundredth of the limit at a
 * time, before they are used: few requests wait for a write, and a crash gives none back. */
#pragma once

#include "store/accounts.h"

/* Counts one request, or refuses it. */
bool rate_spend(const Account *account, GError **error);

/* The requests that the store counts, and that have not been made yet. */
gint64 rate_unspent(const Account *account);
