#include "pipeline/run/recall.h"

#include "pipeline/run/disk_use.h"
#include "pipeline/run/document.h"
#include "pipeline/run/owner.h"
#include "store/accounts.h"
#include "store/store.h"

bool recall_run(const Run *run, GError **error)
{
    bool has_account = run->account != NULL;
    return (!has_account || account_add(account_of_run(run), error)) && run_publish(run, error) &&
           (!has_account || disk_note_run(run, error));
}

json_t *recall_list_unlisted(GError **error)
{
    g_auto(GStrv) names = run_list_directories(error);
    if (!names)
        return NULL;
    json_t *ids = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(ids, json_string(*name));
    return store_rows(QUERY(runs, "unlisted"), json_pack("{s:o}", "runs", ids), error);
}

bool recall_unlisted(Warnings *warnings, GError **error)
{
    g_autoptr(json_t) ids = recall_list_unlisted(error);
    int entered = 0;
    FOR_EACH_ITEM (id, ids) {
        g_autoptr(GError) cause = NULL;
        const char *name = json_string_value(id);
        g_autoptr(Run) run = run_has_manifest(name) ? run_open(name, RUN_READ, &cause) : NULL;
        if (cause && warnings)
            warnings_add(warnings, "run_left_out", "%s", cause->message);
        if (!run || run_is_active(run))
            continue;
        if (!recall_run(run, error))
            return false;
        entered += run->status != STATUS_QUEUED;
    }
    if (entered > 0 && warnings)
        warnings_add(
            warnings, "runs_recalled",
            "the database lacked %d run%s, which rbi has entered again\nif rbi.db was lost, so are "
            "its tokens, limits and schedules: restore a backup, or see rbi doctor",
            entered, entered > 1 ? "s" : "");
    return ids != NULL;
}
