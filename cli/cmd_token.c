#include <string.h>

#include "cli/actions.h"
#include "cli/command.h"
#include "cli/output.h"
#include "jobs/accounts/credentials.h"
#include "web/service/service.h"

#define LONGEST_LABEL 100

static char *label;

static const GOptionEntry OPTIONS[] = {
    {"label", 0, 0, G_OPTION_ARG_FILENAME, &label, "With create: what the token is for", "TEXT"},
    {NULL},
};

static json_t *create(GStrv words, GError **error)
{
    if (label && strlen(label) > LONGEST_LABEL)
        return error_null(error, ERROR_INPUT, "--label is too long\ngive up to %d bytes",
                          LONGEST_LABEL);
    return token_create(words[0], label, error);
}

/* Alone on standard output, for TOKEN=$(rbi token create NAME). */
static void print_token(const json_t *token)
{
    g_autofree char *note =
        g_strdup_printf("%s, for %s. It is not stored, and cannot be shown again.",
                        json_get_string(token, "id"), json_get_string(token, "account"));
    output_message(STYLE_DIM, "Token", note);
    output_text("%s\n", json_get_string(token, "token"));
}

static json_t *make_link(GStrv words, GError **error)
{
    const char *account = words[0] ?: LOCAL_ACCOUNT;
    g_autofree char *url = service_last_url(error);
    g_autofree char *link =
        url && account_add(account, error) ? link_create(url, account, error) : NULL;
    return link ? json_pack("{s:s, s:s}", "sign_in", link, "account", account) : NULL;
}

static void print_link(const json_t *document)
{
    output_text("%s\n", json_get_string(document, "sign_in"));
}

static json_t *list(GStrv words, GError **error)
{
    Account account;
    if (words[0] && !account_find(words[0], &account, error))
        return NULL;
    return json_pack("{s:o}", "tokens", tokens_list(words[0], error));
}

static void print_list(const json_t *document)
{
    const json_t *tokens = json_object_get(document, "tokens");
    if (json_array_size(tokens) == 0)
        output_text("No tokens yet. Make one with: rbi token create ACCOUNT\n");
    else
        output_styled(STYLE_BOLD, "%-16s  %-20s  %-20s  %s\n", "ID", "Created", "Account", "Label");
    FOR_EACH_ITEM (token, tokens) {
        output_text("%s  %s  %-20s  %s\n", json_get_string(token, "id"),
                    json_get_string(token, "created"), json_get_string(token, "account"),
                    json_get_string(token, "label") ?: "");
    }
}

static json_t *revoke_token(GStrv words, GError **error)
{
    return token_revoke(words[0], error) ? json_pack("{s:b}", "revoked", true) : NULL;
}

static void print_revoked(const json_t *document G_GNUC_UNUSED)
{
    output_text("The token is revoked, and its sessions are ended.\n");
}

static const Action ACTIONS[] = {
    {"create", 1, 1, "ACCOUNT", create, print_token},
    {"link", 0, 1, "[ACCOUNT]", make_link, print_link},
    {"list", 0, 1, "[ACCOUNT]", list, print_list},
    {"revoke", 1, 1, "ID", revoke_token, print_revoked},
    {NULL},
};

static int token_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments, (const GOptionEntry *[]){OPTIONS, NULL}, 1, 2, error);
    return words && credentials_start(error) && actions_run("token", ACTIONS, words, error)
               ? 0
               : ERROR_INPUT;
}

const Command cmd_token = {
    .name = "token",
    .rank = 105,
    .usage = "create ACCOUNT | link [ACCOUNT] | list [ACCOUNT] | revoke ID",
    .summary = "Make and revoke the service's tokens and sign-in links",
    .details = "create and link make the account if it is new. A link signs a browser in once,\n"
               "within an hour. The account \"" LOCAL_ACCOUNT "\" has the command line's runs.\n"
               "revoke takes the token itself too.\n",
    .main = token_main,
};
