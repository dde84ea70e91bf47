/* The service's accounts. Each has its own runs, data and limits. The caller frees the JSON that it
 * gets. */
#pragma once

#include "base/json.h"

/* Always exists, and holds the command line's runs and data. */
#define LOCAL_ACCOUNT "local"

#define LONGEST_ACCOUNT 64

typedef enum {
    QUOTA_REQUESTS,
    QUOTA_CONCURRENT_RUNS,
    QUOTA_QUEUED_RUNS,
    QUOTA_MODEL_TOKENS,
    QUOTA_UPLOAD,
    QUOTA_DISK,
    QUOTA_SCHEDULES,
    QUOTA_COUNT,
} Quota;

typedef struct {
    const char *name;
    gint64 by_default;
    gint64 period;      /* in seconds, for use that starts again from nothing */
    const char *advice; /* for one who has reached it */
} QuotaRule;

extern const QuotaRule QUOTAS[QUOTA_COUNT];

typedef struct {
    char name[LONGEST_ACCOUNT + 1];
    gint64 limits[QUOTA_COUNT];
} Account;

/* Makes the account, unless it exists. */
bool account_add(const char *name, GError **error);

/* `row` is {"account", "limits"}, from the store. */
Account account_from_row(const json_t *row);

bool account_find(const char *name, Account *account, GError **error);

bool account_is_local(const char *name);

/* Returns [{"account", "created", "is_closing", "runs", "tokens"}...]. */
json_t *accounts_list(GError **error);

/* The steps of a deletion: nobody can sign in, the IDs of some of its runs, and its record goes. */
bool account_close(const char *name, GError **error);
json_t *account_some_runs(const char *name, GError **error);
bool account_forget(const char *name, GError **error);
