#include "store/quota.h"

#include "base/request_limits.h"
#include "base/text.h"
#include "store/activity.h"
#include "store/store.h"

G_DEFINE_QUARK(quota_error, quota_error)

static bool refuse_setting(const char *text, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (Quota quota = 0; quota < QUOTA_COUNT; quota++)
        g_string_append_printf(names, "%s%s", quota ? ", " : "", QUOTAS[quota].name);
    return error_set(error, ERROR_INPUT,
                     "\"%s\" sets no limit\nwrite NAME=NUMBER or NAME=default, with one of: %s",
                     EXCERPT(text, 60), names->str);
}

static bool parse_setting(const char *text, json_t *limits, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    for (Quota quota = 0; quota < QUOTA_COUNT && halves[0] && halves[1]; quota++) {
        if (!g_str_equal(halves[0], QUOTAS[quota].name))
            continue;
        gint64 value = 0;
        bool is_default = g_str_equal(halves[1], "default");
        if (!is_default && !text_to_count(halves[1], halves[0], 0, LARGEST_COUNT, &value, error))
            return false;
        json_object_set_new(limits, halves[0], is_default ? json_null() : json_integer(value));
        return true;
    }
    return refuse_setting(text, error);
}

bool quota_set(const Account *account, const char *const *texts, GError **error)
{
    g_autoptr(json_t) limits = json_object();
    for (; *texts; texts++)
        if (!parse_setting(*texts, limits, error))
            return false;
    return store_change(QUERY(accounts, "set-limits"),
                        json_pack("{s:s, s:O}", "account", account->name, "limits", limits),
                        error) &&
           activity_record(account->name, "limits_changed", NULL, json_incref(limits), error);
}

json_t *quota_describe(const Account *account, GError **error)
{
    g_autoptr(json_t) used =
        store_row(QUERY(usage, "all"), json_pack("{s:s}", "account", account->name), error);
    json_t *limits = used ? json_object() : NULL;
    for (Quota quota = 0; used && quota < QUOTA_COUNT; quota++)
        json_object_set_new(limits, QUOTAS[quota].name,
                            json_pack("{s:I, s:I}", "limit", (json_int_t)account->limits[quota],
                                      "used", json_get_integer(used, QUOTAS[quota].name)));
    return limits;
}

bool quota_refuse(const Account *account, Quota quota, GError **error)
{
    g_set_error(error, QUOTA_ERROR, ERROR_UNAVAILABLE,
                "this would pass the account's limit %s, which is %" G_GINT64_FORMAT
                "\n%s, or ask the server's operator to raise it",
                QUOTAS[quota].name, account->limits[quota], QUOTAS[quota].advice);
    return false;
}

bool quota_check(const Account *account, Quota quota, gint64 more, GError **error)
{
    g_autoptr(json_t) limits = quota_describe(account, error);
    gint64 used = json_get_integer(json_object_get(limits, QUOTAS[quota].name), "used");
    return limits && (more <= account->limits[quota] - used || quota_refuse(account, quota, error));
}

gint64 quota_period_end(Quota quota)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC, period = QUOTAS[quota].period;
    return (now / period + 1) * period;
}

gint64 quota_add(const char *account, Quota quota, gint64 ends, gint64 amount, GError **error)
{
    g_autoptr(json_t) used =
        store_row(QUERY(usage, "add"),
                  json_pack("{s:s, s:s, s:I, s:I}", "account", account, "quota", QUOTAS[quota].name,
                            "ends", (json_int_t)ends, "amount", (json_int_t)amount),
                  error);
    return used ? json_integer_value(used) : -1;
}
