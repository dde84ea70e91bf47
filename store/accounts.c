#include "store/accounts.h"

#include "base/file.h"
#include "base/text.h"
#include "store/activity.h"
#include "store/store.h"

const QuotaRule QUOTAS[QUOTA_COUNT] = {
    [QUOTA_REQUESTS] = {"requests_per_minute", 6000, 60, "wait for the next minute"},
    [QUOTA_CONCURRENT_RUNS] = {"concurrent_runs", 2, 0, "wait for a run to finish"},
    [QUOTA_QUEUED_RUNS] = {"queued_runs", 200, 0, "wait for some to finish, or cancel some"},
    [QUOTA_MODEL_TOKENS] = {"model_tokens_per_day", 2000000, 86400, "go on after midnight UTC"},
    [QUOTA_UPLOAD] = {"upload_bytes", 64 * MIB, 0, "send a smaller file"},
    [QUOTA_DISK] = {"disk_bytes", 5120 * MIB, 0, "delete some runs or data"},
    [QUOTA_SCHEDULES] = {"schedules", 50, 0, "remove a schedule"},
};

static json_t *naming(const char *name)
{
    return json_pack("{s:s}", "account", name);
}

static bool refuse_unknown(const char *name, GError **error)
{
    return error_set(error, ERROR_INPUT, "there is no account \"%s\"\nrbi account list shows them",
                     EXCERPT(name, LONGEST_ACCOUNT));
}

/* The name becomes a folder's. */
bool account_add(const char *name, GError **error)
{
    if (!g_str_is_ascii(name) ||
        !g_regex_match_simple("^[A-Za-z0-9][\\w.@+-]{0,63}\\z", name, 0, 0))
        return error_set(error, ERROR_INPUT,
                         "\"%s\" cannot name an account\nstart with a letter or a digit, and use "
                         "up to %d of those and . _ - + @",
                         EXCERPT(name, LONGEST_ACCOUNT + 6), LONGEST_ACCOUNT);
    Account account;
    return store_change(QUERY(accounts, "add"), naming(name), error) &&
           (account_find(name, &account, NULL) ||
            error_set(error, ERROR_INPUT,
                      "the account %s is half deleted\nfinish with: rbi account delete %s", name,
                      name));
}

Account account_from_row(const json_t *row)
{
    Account account = {0};
    g_strlcpy(account.name, json_get_string(row, "account") ?: "", sizeof account.name);
    for (Quota quota = 0; quota < QUOTA_COUNT; quota++) {
        const json_t *own = json_object_get(json_object_get(row, "limits"), QUOTAS[quota].name);
        account.limits[quota] = own ? json_integer_value(own) : QUOTAS[quota].by_default;
    }
    return account;
}

bool account_find(const char *name, Account *account, GError **error)
{
    g_autoptr(json_t) row = store_row(QUERY(accounts, "find"), naming(name), error);
    *account = account_from_row(row);
    return row && (json_is_object(row) || refuse_unknown(name, error));
}

bool account_is_local(const char *name)
{
    return g_str_equal(name, LOCAL_ACCOUNT);
}

json_t *accounts_list(GError **error)
{
    return store_rows(QUERY(accounts, "list"), NULL, error);
}

bool account_close(const char *name, GError **error)
{
    g_autoptr(json_t) closed = store_row(QUERY(accounts, "close"), naming(name), error);
    return json_is_string(closed) || (closed && refuse_unknown(name, error));
}

json_t *account_some_runs(const char *name, GError **error)
{
    return store_rows(QUERY(accounts, "some-runs"), naming(name), error);
}

bool account_forget(const char *name, GError **error)
{
    return store_change(QUERY(accounts, "delete"), naming(name), error) &&
           activity_record(LOCAL_ACCOUNT, "account_deleted", NULL, naming(name), error);
}
