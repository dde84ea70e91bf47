/* An account's limits, and its use of them. Both are in the store, so they outlast a restart. The
 * caller frees the JSON that it gets. */
#pragma once

#include "store/accounts.h"

/* A limit was reached. The code is ERROR_UNAVAILABLE, as an exit status. */
#define QUOTA_ERROR (quota_error_quark())
GQuark quota_error_quark(void);

/* `texts` are NAME=NUMBER or NAME=default, and end in NULL. */
bool quota_set(const Account *account, const char *const *texts, GError **error);

/* Returns {NAME: {"limit", "used"}...}. */
json_t *quota_describe(const Account *account, GError **error);

/* Fails unless `more` fits under the limit. */
bool quota_check(const Account *account, Quota quota, gint64 more, GError **error);

/* Sets the error for a limit that was reached, and returns false. */
bool quota_refuse(const Account *account, Quota quota, GError **error);

/* When the present period ends, in Unix seconds. */
gint64 quota_period_end(Quota quota);

/* Adds `amount`, which may be negative, to the use in the period that `ends`. Returns the use after
 * that, or -1. */
gint64 quota_add(const char *account, Quota quota, gint64 ends, gint64 amount, GError **error);
