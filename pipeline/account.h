/* The service's accounts. Each has its own runs, data and limits. The caller frees the JSON that it
 * gets. */
#pragma once

#include "pipeline/quota.h"
#include "pipeline/run.h"

/* Always exists, and holds the command line's runs and data. */
#define LOCAL_ACCOUNT "local"

#define LONGEST_ACCOUNT 64

typedef struct Account {
    char name[LONGEST_ACCOUNT + 1];
    gint64 limits[QUOTA_COUNT];
} Account;

/* Makes the account, unless it exists. */
bool account_add(const char *name, GError **error);

bool account_find(const char *name, Account *account, GError **error);

/* `row` is {"account", "limits"}, from the store. */
Account account_from_row(const json_t *row);

bool account_is_local(const char *name);

/* Returns [{"account", "created", "is_closing", "runs", "tokens"}...]. */
json_t *accounts_list(GError **error);

/* The account that the run belongs to, borrowed. */
const char *account_of_run(const Run *run);

/* Returns the account's data folder, relative to RBI_HOME. Free with g_free(). */
char *account_data_folder(const char *name);

/* From now on this process sees only the account's data. Paths stay open to LOCAL_ACCOUNT, unless
 * the process works for a request. */
void account_enter(const char *name, bool is_for_request);

/* Changes to an account's runs and data take turns, across threads and processes. Returns a
 * descriptor that holds the turn until it is closed, or -1 without an error if another has it. */
int account_try_turn(const char *name, GError **error);

/* Stops the account's work, and removes its credentials, runs, data and record. If that is cut
 * short, the account stays closed, and a second call goes on. */
bool account_delete(const char *name, GError **error);

/* Goes on with every deletion that was cut short. */
bool accounts_finish_deleting(GError **error);
