#include "pipeline/run/schedules.h"

#include "pipeline/run/files.h"
#include "pipeline/run/manifest.h"
#include "pipeline/run/plan.h"
#include "pipeline/run/run.h"
#include "store/store.h"

json_t *record_find(const Run *run, const char *id)
{
    gsize i;
    json_t *entry;
    json_array_foreach (run->schedules, i, entry)
        if (g_strcmp0(json_get_string(entry, "id"), id) == 0)
            return entry;
    return NULL;
}

json_t *record_state(const json_t *entry)
{
    return json_object_get(entry, "state");
}

static const char *file_name(const json_t *entry, const char *role)
{
    return json_get_string(json_object_get(record_state(entry), "files"), role);
}

GBytes *record_read(const Run *run, const json_t *entry, const char *role, GError **error)
{
    return file_name(entry, role) ? run_read(run, file_name(entry, role), error) : NULL;
}

json_t *record_read_json(const Run *run, const json_t *entry, const char *role, GError **error)
{
    return file_name(entry, role) ? run_read_json(run, file_name(entry, role), error) : NULL;
}

/* So it is for a run from another machine, or one from before the store was lost. */
static bool is_unknown_to_store(const json_t *entry)
{
    g_autoptr(json_t) row = store_row(
        QUERY(schedules, "find"), json_pack("{s:s?}", "id", json_get_string(entry, "id")), NULL);
    return json_is_null(row);
}

json_t *record_document(const Run *run, const json_t *entry)
{
    json_t *document = json_deep_copy(entry);
    if (is_unknown_to_store(entry))
        json_object_set_new(document, "active", json_false());
    json_object_del(document, "state");
    json_object_set_new(document, "forward",
                        record_read_json(run, entry, "forward", NULL) ?: json_null());
    return document;
}

bool record_owns_file(const char *name)
{
    return g_str_has_prefix(name, "schedules/") ||
           (g_str_has_prefix(name, "results/") &&
            g_ascii_strtoll(name + strlen("results/"), NULL, 10) >= FIRST_SCHEDULED_RESULT);
}

json_t *record_kept(const json_t *entry)
{
    return json_object_get(record_state(entry), "kept");
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const gsize *)a > *(const gsize *)b) - (*(const gsize *)a < *(const gsize *)b);
}

GArray *record_list_results(const Run *run)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gsize));
    gsize i, j;
    json_t *entry, *kept;
    json_array_foreach (run->schedules, i, entry)
        json_array_foreach (record_kept(entry), j, kept)
            g_array_append_vals(numbers, &(gsize){json_get_integer(kept, "number")}, 1);
    g_array_sort(numbers, compare_numbers);
    return numbers;
}

Plan *record_plan(const json_t *entry)
{
    Plan *plan = plan_from_json(json_object_get(record_state(entry), "plan"));
    plan->counts_payouts = json_is_true(json_object_get(record_state(entry), "counts_payouts"));
    return plan;
}

Plan *result_plan(const Run *run, const Result *result)
{
    const Plan *plan = run_plan(run, result->number);
    return plan ? plan_copy(plan) : record_plan(record_find(run, result->schedule));
}
