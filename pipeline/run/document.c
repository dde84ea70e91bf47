#include "pipeline/run/document.h"

#include "base/message.h"
#include "base/warnings.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "pipeline/run/schedules.h"
#include "pipeline/run/tokens.h"
#include "store/store.h"

static void copy_key(json_t *to, const json_t *from, const char *key)
{
    if (json_object_get(from, key))
        json_object_set(to, key, json_object_get(from, key));
}

static json_t *read_if_written(const Run *run, const char *name, json_t *document)
{
    if (!run_has(run, name))
        return NULL;
    json_t *content = run_read_json(run, name, NULL);
    if (!content)
        warnings_add(json_object_get(document, "warnings"), "changed_file",
                     "%s has changed since rbi wrote it, and is left out", name);
    return content;
}

/* A result that names no rules was stored when there were only the library's. */
static json_t *read_result(const Run *run, gsize number, json_t *document)
{
    json_t *result = read_if_written(run, result_file(number, FILE_RESULT).path, document);
    if (result && !json_object_get(result, "rules"))
        json_object_set_new(result, "rules", json_string("library"));
    return result;
}

/* The manifest still says "running" after a crash, but nothing holds the lock. */
static void add_status(json_t *document, const Run *run)
{
    const char *status = json_get_string(run->manifest, "status");
    if (!g_str_equal(status, "running") || run_is_active(run)) {
        json_object_set_new(document, "status", json_string(status));
        copy_key(document, run->manifest, "error");
        copy_key(document, run->manifest, "cancelled");
        return;
    }
    json_object_set_new(document, "status", json_string("failed"));
    json_object_set_new(document, "interrupted", json_true());
    g_autofree char *message = g_strdup_printf("the run was interrupted\n" RESUME("%s"), run->id);
    const char *stage = json_get_string(run->manifest, "stage") ?: "ingest";
    json_object_set_new(document, "error",
                        message_put(json_pack("{s:s}", "stage", stage), message));
}

static json_t *list_attempts(const Run *run)
{
    json_t *attempts = json_deep_copy(run_get(run, "attempts")), *attempt;
    gsize i;
    json_array_foreach (attempts, i, attempt)
        json_object_set_new(attempt, "code_sha256",
                            json_clean_string(run_hash(run, attempt_file(i + 1, FILE_CODE).path)));
    return attempts;
}

static void add_code(json_t *document, const Run *run)
{
    const char *hash = run_hash(run, latest_file(run, FILE_CODE).path);
    if (!hash)
        return;
    json_object_set_new(document, "code_sha256", json_string(hash));
    json_object_set_new(document, "code_origin", json_string(attempt_origin(run)));
    json_object_set_new(document, "attempts", list_attempts(run));

    g_autoptr(json_t) verdict = read_if_written(run, latest_file(run, FILE_VERDICT).path, document);
    copy_key(document, verdict, "findings");
    copy_key(document, verdict, "capabilities");
    json_t *approval = read_if_written(run, latest_file(run, FILE_APPROVAL).path, document);
    if (approval)
        json_object_set_new(document, "approval", approval);
}

/* Each goes after all that are older. */
static void merge_scheduled_results(json_t *results, json_t *document, const Run *run)
{
    g_autoptr(GArray) numbers = record_list_results(run);
    gsize at = 0;
    for (guint i = 0; i < numbers->len; i++) {
        json_t *result = read_result(run, g_array_index(numbers, gsize, i), document);
        while (result && at < json_array_size(results) &&
               g_strcmp0(json_get_string(json_array_get(results, at), "created"),
                         json_get_string(result, "created")) <= 0)
            at++;
        if (result)
            json_array_insert_new(results, at++, result);
    }
}

static void add_results(json_t *document, const Run *run)
{
    g_autoptr(json_t) results = json_array();
    for (gsize number = 1; number <= json_array_size(run_get(run, "backtests")); number++) {
        if (repair_has_replaced(run, number))
            continue;
        json_t *result = read_result(run, number, document);
        const json_t *plan = json_array_get(run_get(run, "backtests"), number - 1);
        if (result && json_object_size(json_object_get(plan, "data_options")) > 0)
            copy_key(result, plan, "data_options");
        if (result)
            json_array_append_new(results, result);
    }
    merge_scheduled_results(results, document, run);
    if (json_array_size(results) > 0)
        json_object_set(document, "results", results);
}

static void add_schedules(json_t *document, const Run *run)
{
    g_autoptr(json_t) schedules = json_array();
    gsize i;
    json_t *entry;
    json_array_foreach (run_get(run, "schedules"), i, entry)
        json_array_append_new(schedules, record_document(run, entry));
    if (json_array_size(schedules) > 0)
        json_object_set(document, "schedules", schedules);
}

/* The backtests that are still to be made differ only in their data. */
static void add_request(json_t *document, const Run *run)
{
    g_autoptr(json_t) data = json_array(), request = json_pack("{s:O}", "data", data);
    gsize i;
    json_t *plan;
    json_array_foreach (run_get(run, "backtests"), i, plan) {
        if (run_hash(run, result_file(i + 1, FILE_RESULT).path))
            continue;
        json_array_append(data, json_object_get(plan, "data"));
        copy_key(request, plan, "data_options");
        copy_key(request, plan, "settings");
        copy_key(request, plan, "params");
    }
    if (json_array_size(data) > 0)
        json_object_set(document, "request", request);
}

json_t *run_document(const Run *run)
{
    json_t *document = json_pack("{s:s}", "run", run->id);
    add_status(document, run);
    json_object_set_new(document, "dir", json_clean_string(run->dir));
    copy_key(document, run->manifest, "account");
    copy_key(document, run->manifest, "created");
    copy_key(document, run->manifest, "title");
    copy_key(document, run->manifest, "source");
    copy_key(document, run->manifest, "parent");
    json_object_set_new(document, "warnings", json_copy(run_get(run, "warnings")));
    if (json_array_size(run_get(run, "exchanges")) > 0)
        json_object_set_new(document, "model", exchanges_summary(run));
    add_request(document, run);
    add_code(document, run);
    add_results(document, run);
    add_schedules(document, run);
    return document;
}

bool run_publish(const Run *run, GError **error)
{
    g_autoptr(json_t) document = run_document(run);
    return store_save_run(document, error);
}

json_t *document_backtests(const json_t *document)
{
    json_t *backtests = json_array(), *result;
    gsize i;
    json_array_foreach (json_object_get(document, "results"), i, result)
        if (!result_is_scheduled(result))
            json_array_append(backtests, result);
    return backtests;
}

json_t *document_latest_backtest(const json_t *document)
{
    g_autoptr(json_t) backtests = document_backtests(document);
    return json_array_get(backtests, json_array_size(backtests) - 1);
}
