#include "store/activity.h"

#include "store/store.h"

bool activity_record(const char *account, const char *event, const char *address, json_t *detail,
                     GError **error)
{
    return store_change(QUERY(accounts, "record"),
                        json_pack("{s:s, s:s, s:s?, s:o}", "account", account, "event", event,
                                  "address", address, "detail", detail),
                        error);
}

json_t *activity_list(const char *account, gint64 before, int limit, GError **error)
{
    return store_rows(QUERY(accounts, "activity"),
                      json_pack("{s:s, s:I, s:i}", "account", account, "before", (json_int_t)before,
                                "limit", limit),
                      error);
}
