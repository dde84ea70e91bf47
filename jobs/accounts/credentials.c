#include "jobs/accounts/credentials.h"

#include <sodium.h>
#include <string.h>

#include "base/text.h"
#include "store/activity.h"
#include "store/store.h"

/* A token is rbi_ID_SECRET, and a cookie ID.SECRET.SIGNATURE. The ID finds the row, so that no
 * look-up depends on a secret. */
#define TOKEN_PREFIX "rbi_"
#define HEX_DIGITS "0123456789abcdef"
#define SECRET_BYTES 32
#define LINK_SECONDS 3600
#define MOST_SESSIONS 100

static guint8 signing_key[crypto_auth_KEYBYTES];

static char *to_hex(const guint8 *bytes, gsize size)
{
    return sodium_bin2hex(g_malloc(2 * size + 1), 2 * size + 1, bytes, size);
}

static char *random_hex(gsize size)
{
    g_autofree guint8 *bytes = g_malloc(size);
    randombytes_buf(bytes, size);
    return to_hex(bytes, size);
}

/* A token has 256 random bits, so a slow password hash would add nothing. */
static char *hash_token(const char *token)
{
    guint8 hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const guint8 *)token, strlen(token), NULL, 0);
    return to_hex(hash, sizeof hash);
}

static char *sign(const char *purpose, const char *text)
{
    guint8 signature[crypto_auth_BYTES];
    g_autofree char *message = g_strjoin(" ", purpose, text, NULL);
    crypto_auth(signature, (const guint8 *)message, strlen(message), signing_key);
    return to_hex(signature, sizeof signature);
}

bool secret_matches(const char *given, const char *expected)
{
    return given && strlen(given) == strlen(expected) &&
           sodium_memcmp(given, expected, strlen(expected)) == 0;
}

bool credentials_start(GError **error)
{
    if (sodium_init() < 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "libsodium cannot start\ncheck the system's source of random numbers");
    g_autofree char *fresh = random_hex(sizeof signing_key);
    g_autoptr(json_t) key =
        store_row(QUERY(credentials, "signing-key"), json_pack("{s:s}", "new", fresh), error);
    gsize size = 0;
    if (json_is_string(key))
        sodium_hex2bin(signing_key, sizeof signing_key, json_string_value(key),
                       json_string_length(key), NULL, &size, NULL);
    return key && (size == sizeof signing_key ||
                   error_set(error, ERROR_UNAVAILABLE,
                             "the database's signing key is damaged\nrestore a backup"));
}

static json_t *add_token(const char *account, const char *label, bool is_link, GError **error)
{
    g_autofree char *id = random_hex(ID_DIGITS / 2), *secret = random_hex(SECRET_BYTES);
    g_autofree char *token = g_strconcat(TOKEN_PREFIX, id, "_", secret, NULL);
    g_autofree char *hash = hash_token(token);
    json_t *row = json_pack("{s:s, s:s, s:s, s:o, s:o*}", "id", id, "account", account, "hash",
                            hash, "label", json_clean_string(label), "link_seconds",
                            is_link ? json_integer(LINK_SECONDS) : NULL);
    return store_change(QUERY(credentials, "add-token"), row, error)
               ? json_pack("{s:s, s:s, s:s}", "token", token, "id", id, "account", account)
               : NULL;
}

json_t *token_create(const char *account, const char *label, GError **error)
{
    g_autoptr(json_t) token =
        account_add(account, error) ? add_token(account, label, false, error) : NULL;
    return token &&
                   activity_record(account, "token_created", NULL,
                                   json_pack("{s:s}", "token", json_get_string(token, "id")), error)
               ? g_steal_pointer(&token)
               : NULL;
}

json_t *tokens_list(const char *account, GError **error)
{
    return store_rows(QUERY(credentials, "list-tokens"), json_pack("{s:s?}", "account", account),
                      error);
}

/* Returns the token's account, or a JSON null. */
static json_t *delete_token(const char *id, GError **error)
{
    return store_row(QUERY(credentials, "delete-token"), json_pack("{s:s}", "id", id), error);
}

static bool take_id(const char *text, char separator, char *id)
{
    if (strspn(text, HEX_DIGITS) != ID_DIGITS || text[ID_DIGITS] != separator)
        return false;
    g_strlcpy(id, text, ID_DIGITS + 1);
    return true;
}

static bool take_token_id(const char *token, char *id)
{
    return g_str_has_prefix(token, TOKEN_PREFIX) && take_id(token + strlen(TOKEN_PREFIX), '_', id);
}

/* Someone who finds a leaked token has the token, and not its ID. */
bool token_revoke(const char *id, GError **error)
{
    char own[ID_DIGITS + 1];
    id = take_token_id(id, own) ? own : id;
    g_autoptr(json_t) account = delete_token(id, error);
    if (json_is_null(account))
        return error_set(error, ERROR_INPUT, "there is no token \"%s\"\nrbi token list shows them",
                         EXCERPT(id, ID_DIGITS + 4));
    return account && activity_record(json_string_value(account), "token_revoked", NULL,
                                      json_pack("{s:s}", "token", id), error);
}

/* In the fragment, which a browser sends to no server, and so to no proxy's log. */
char *link_create(const char *url, const char *account, GError **error)
{
    g_autoptr(json_t) token = add_token(account, NULL, true, error);
    return token ? g_strconcat(url, "/sign-in#token=", json_get_string(token, "token"), NULL)
                 : NULL;
}

bool token_check(const char *token, Caller *caller, GError **error)
{
    Caller found = {0};
    if (!take_token_id(token, found.token))
        return false;
    g_autofree char *hash = hash_token(token);
    g_autoptr(json_t) row =
        store_row(QUERY(credentials, "find-token"), json_pack("{s:s}", "id", found.token), error);
    if (!secret_matches(json_get_string(row, "hash"), hash))
        return false;
    found.account = account_from_row(row);
    found.is_link = json_get_integer(row, "is_link");
    *caller = found;
    return true;
}

bool session_check(const char *cookie, Caller *caller, GError **error)
{
    Caller found = {0};
    if (!take_id(cookie, '.', found.session))
        return false;
    const char *dot = strrchr(cookie, '.');
    g_autofree char *signed_part = g_strndup(cookie, dot - cookie);
    g_autofree char *signature = sign("cookie", signed_part), *hash = hash_token(signed_part);
    if (!secret_matches(dot + 1, signature))
        return false;
    g_autoptr(json_t) row = store_row(QUERY(credentials, "find-session"),
                                      json_pack("{s:s}", "id", found.session), error);
    if (!secret_matches(json_get_string(row, "hash"), hash))
        return false;
    found.account = account_from_row(row);
    found.expires = json_get_integer(row, "expires");
    *caller = found;
    return true;
}

char *session_start(Caller *caller, GError **error)
{
    g_autoptr(json_t) spent = caller->is_link ? delete_token(caller->token, error) : NULL;
    if (caller->is_link && !json_is_string(spent))
        return NULL;
    g_autofree char *id = random_hex(ID_DIGITS / 2), *secret = random_hex(SECRET_BYTES);
    g_autofree char *signed_part = g_strjoin(".", id, secret, NULL);
    g_autofree char *signature = sign("cookie", signed_part), *hash = hash_token(signed_part);
    Caller signed_in = {caller->account,
                        .expires = g_get_real_time() / G_USEC_PER_SEC + SESSION_SECONDS};
    g_strlcpy(signed_in.session, id, sizeof signed_in.session);
    if (!store_change(QUERY(credentials, "add-session"),
                      json_pack("{s:s, s:s, s:s, s:s?, s:I, s:i}", "id", id, "hash", hash,
                                "account", caller->account.name, "token",
                                caller->is_link ? NULL : caller->token, "expires",
                                (json_int_t)signed_in.expires, "most", MOST_SESSIONS),
                      error))
        return NULL;
    *caller = signed_in;
    return g_strjoin(".", signed_part, signature, NULL);
}

bool sessions_end(const char *account, const char *session, GError **error)
{
    return store_change(QUERY(credentials, "end-sessions"),
                        json_pack("{s:s, s:s?}", "account", account, "id", session), error);
}

char *session_csrf_token(const Caller *caller)
{
    return sign("csrf", caller->session);
}
