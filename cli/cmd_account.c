#include "base/text.h"
#include "cli/actions.h"
#include "cli/command.h"
#include "cli/output.h"
#include "jobs/accounts/account.h"
#include "jobs/accounts/credentials.h"
#include "store/activity.h"
#include "store/quota.h"

static char *limit_text;

static const GOptionEntry OPTIONS[] = {
    {"limit", 0, 0, G_OPTION_ARG_FILENAME, &limit_text, "With log: the newest N entries (100)",
     "N"},
    {NULL},
};

static json_t *list(GStrv words G_GNUC_UNUSED, GError **error)
{
    return json_pack("{s:o}", "accounts", accounts_list(error));
}

static void print_list(const json_t *document)
{
    output_styled(STYLE_BOLD, "%-20s %8s %7s  %s\n", "Created", "Runs", "Tokens", "Account");
    FOR_EACH_ITEM (account, json_object_get(document, "accounts")) {
        output_text("%s %8.0f %7.0f  %s%s\n", json_get_string(account, "created"),
                    json_get_number(account, "runs"), json_get_number(account, "tokens"),
                    json_get_string(account, "account"),
                    json_get_flag(account, "is_closing") ? " (half deleted)" : "");
    }
}

static json_t *show(GStrv words, GError **error)
{
    Account account;
    json_t *limits =
        account_find(words[0], &account, error) ? quota_describe(&account, error) : NULL;
    return limits ? json_pack("{s:s, s:o}", "account", account.name, "limits", limits) : NULL;
}

static void print_limits(const json_t *document)
{
    output_styled(STYLE_BOLD, "%-22s %14s %14s\n", json_get_string(document, "account"), "Limit",
                  "Used");
    for (Quota quota = 0; quota < QUOTA_COUNT; quota++) {
        const json_t *one =
            json_object_get(json_object_get(document, "limits"), QUOTAS[quota].name);
        output_text("%-22s %14.0f %14.0f\n", QUOTAS[quota].name, json_get_number(one, "limit"),
                    json_get_number(one, "used"));
    }
}

static json_t *set(GStrv words, GError **error)
{
    Account account;
    return account_find(words[0], &account, error) &&
                   quota_set(&account, (const char *const *)words + 1, error)
               ? show(words, error)
               : NULL;
}

static json_t *read_log(GStrv words, GError **error)
{
    Account account;
    gint64 limit = 100;
    if (!text_to_count(limit_text, "--limit", 1, 1000000, &limit, error) ||
        !account_find(words[0], &account, error))
        return NULL;
    return json_pack("{s:o}", "activity",
                     activity_list(account.name, G_MAXINT64, (int)limit, error));
}

static void print_log(const json_t *document)
{
    const json_t *entries = json_object_get(document, "activity");
    for (gsize i = json_array_size(entries); i-- > 0;) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *detail = json_dumps(json_object_get(entry, "detail"), 0);
        output_text("%s  %-17s  %-15s  %s\n", json_get_string(entry, "time"),
                    json_get_string(entry, "event"),
                    json_get_string(entry, "address") ?: "command line", detail);
    }
}

static json_t *sign_out(GStrv words, GError **error)
{
    Account account;
    return account_find(words[0], &account, error) && sessions_end(account.name, NULL, error) &&
                   activity_record(account.name, "sign_out", NULL,
                                   json_pack("{s:b}", "everywhere", true), error)
               ? json_pack("{s:s}", "signed_out", account.name)
               : NULL;
}

static void print_signed_out(const json_t *document)
{
    output_text("Ended every session of %s.\n", json_get_string(document, "signed_out"));
}

static json_t *delete_account(GStrv words, GError **error)
{
    return account_delete(words[0], error) ? json_pack("{s:s}", "deleted", words[0]) : NULL;
}

static void print_deleted(const json_t *document)
{
    output_text("Deleted %s, with its runs, data and tokens.\n",
                json_get_string(document, "deleted"));
}

static const Action ACTIONS[] = {
    {"list", 0, 0, "", list, print_list},
    {"show", 1, 1, "ACCOUNT", show, print_limits},
    {"set", 2, 1 + QUOTA_COUNT, "ACCOUNT LIMIT=NUMBER...", set, print_limits},
    {"log", 1, 1, "ACCOUNT", read_log, print_log},
    {"sign-out", 1, 1, "ACCOUNT", sign_out, print_signed_out},
    {"delete", 1, 1, "ACCOUNT", delete_account, print_deleted},
    {NULL},
};

static int account_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, (const GOptionEntry *[]){OPTIONS, NULL}, 1,
                                        2 + QUOTA_COUNT, error);
    return words && actions_run("account", ACTIONS, words, error) ? 0 : ERROR_INPUT;
}

const Command cmd_account = {
    .name = "account",
    .rank = 106,
    .usage = "list | show|log|sign-out|delete ACCOUNT | set ACCOUNT LIMIT=NUMBER...",
    .summary = "See, limit and delete the service's accounts",
    .details = "show gives the limits and their use, and log the sign-ins and approvals. delete\n"
               "removes the account's runs and data too. A running server follows at once.\n\n"
               "  rbi account set alice concurrent_runs=4 disk_bytes=2e10\n"
               "  rbi account set alice disk_bytes=default\n",
    .main = account_main,
};
