/* Changes to an account as a whole. */
#pragma once

#include "base/error.h"

/* Changes to an account's runs and data take turns, across threads and processes. Returns a
 * descriptor that holds the turn until it is closed, or -1 without an error if another has it. */
int account_try_turn(const char *name, GError **error);

/* Stops the account's work, and removes its credentials, runs, data and record. If that is cut
 * short, the account stays closed, and a second call goes on. */
bool account_delete(const char *name, GError **error);

/* Goes on with every deletion that was cut short. */
bool accounts_finish_deleting(GError **error);
