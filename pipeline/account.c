#include "pipeline/account.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "market/home.h"
#include "pipeline/activity.h"
#include "pipeline/job.h"
#include "pipeline/pipeline.h"
#include "results/store.h"

#define TURN_PAUSE_US 10000

static json_t *naming(const char *name)
{
    return json_pack("{s:s}", "account", name);
}

static bool refuse_unknown(const char *name, GError **error)
{
    g_autofree char *shown = text_excerpt(name, LONGEST_ACCOUNT);
    return error_set(error, ERROR_INPUT, "there is no account \"%s\"\nrbi account list shows them",
                     shown);
}

/* The name becomes a folder's. */
bool account_add(const char *name, GError **error)
{
    g_autofree char *shown = text_excerpt(name, LONGEST_ACCOUNT + 6);
    if (!g_str_is_ascii(name) ||
        !g_regex_match_simple("^[A-Za-z0-9][\\w.@+-]{0,63}\\z", name, 0, 0))
        return error_set(error, ERROR_INPUT,
                         "\"%s\" cannot name an account\nstart with a letter or a digit, and use "
                         "up to %d of those and . _ - + @",
                         shown, LONGEST_ACCOUNT);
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

const char *account_of_run(const Run *run)
{
    return json_get_string(run->manifest, "account") ?: LOCAL_ACCOUNT;
}

char *account_data_folder(const char *name)
{
    return account_is_local(name) ? g_strdup("data") : g_build_filename("accounts", name, NULL);
}

void account_enter(const char *name, bool is_for_request)
{
    g_autofree char *folder = account_data_folder(name);
    market_use_home(folder, account_is_local(name) && !is_for_request);
}

static char *data_path(const char *name)
{
    g_autofree char *folder = account_data_folder(name);
    return path_in_home(folder);
}

int account_try_turn(const char *name, GError **error)
{
    g_autofree char *path = data_path(name);
    if (!file_make_folder(path, error))
        return -1;
    Fd turn = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (turn >= 0 && flock(turn, LOCK_EX | LOCK_NB) == 0)
        return turn;
    if (errno != EWOULDBLOCK)
        file_cannot_write(path, error);
    fd_clear(&turn);
    return -1;
}

static bool delete_runs(const char *name, GError **error)
{
    for (;;) {
        g_autoptr(json_t) ids = store_rows(QUERY(accounts, "some-runs"), naming(name), error);
        if (json_array_size(ids) == 0)
            return ids != NULL;
        for (gsize i = 0; i < json_array_size(ids); i++)
            if (!job_delete_run(json_string_value(json_array_get(ids, i)), error))
                return false;
    }
}

/* A crash in the middle of a submission leaves a folder that the store never heard of. */
static bool delete_unlisted_runs(const char *name, GError **error)
{
    g_autoptr(json_t) ids = pipeline_list_unlisted(error);
    for (gsize i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Run) run = run_open(json_string_value(json_array_get(ids, i)), RUN_READ, NULL);
        if (run && g_str_equal(account_of_run(run), name) && !job_delete_run(run->id, error))
            return false;
    }
    return ids != NULL;
}

/* Whoever has the turn lets go within a task's time limit, and nobody else can sign in now. */
static int wait_for_turn(const char *name, GError **error)
{
    GError *cause = NULL;
    int turn;
    while ((turn = account_try_turn(name, &cause)) < 0 && !cause)
        g_usleep(TURN_PAUSE_US);
    if (cause)
        g_propagate_error(error, cause);
    return turn;
}

bool account_delete(const char *name, GError **error)
{
    if (account_is_local(name))
        return error_set(error, ERROR_INPUT,
                         "the account " LOCAL_ACCOUNT " holds the command line's runs, and stays\n"
                         "delete its runs one by one");
    g_autoptr(json_t) closed = store_row(QUERY(accounts, "close"), naming(name), error);
    if (!json_is_string(closed))
        return closed && refuse_unknown(name, error);

    g_auto(Fd) turn = wait_for_turn(name, error);
    g_autofree char *path = data_path(name);
    return turn >= 0 && delete_runs(name, error) && delete_unlisted_runs(name, error) &&
           file_remove_tree(path, error) &&
           store_change(QUERY(accounts, "delete"), naming(name), error) &&
           activity_record(LOCAL_ACCOUNT, "account_deleted", NULL, naming(name), error);
}

bool accounts_finish_deleting(GError **error)
{
    g_autoptr(json_t) names = store_rows(QUERY(accounts, "closing"), NULL, error);
    for (gsize i = 0; i < json_array_size(names); i++)
        if (!account_delete(json_string_value(json_array_get(names, i)), error))
            return false;
    return names != NULL;
}
