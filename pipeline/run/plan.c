#include "pipeline/run/plan.h"

#include "base/message.h"
#include "market/data/lay_rates.h"
#include "market/data/load.h"
#include "market/snapshot.h"
#include "market/terms.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"

static void default_to(json_t *request, const char *key, json_t *value)
{
    if (!json_object_get(request, key))
        json_object_set(request, key, value);
    json_decref(value);
}

void request_complete(json_t *request)
{
    default_to(request, "data", json_pack("[s]", DEFAULT_DATA));
    default_to(request, "data_options", json_object());
    default_to(request, "settings", json_object());
    default_to(request, "params", json_object());
    market_make_absolute(json_object_get(request, "settings"));

    json_t *specs = json_object_get(request, "data");
    for (gsize i = 0; i < json_array_size(specs); i++) {
        g_autofree char *spec =
            market_absolute_spec(json_string_value(json_array_get(specs, i)) ?: "");
        if (g_utf8_validate(spec, -1, NULL))
            json_array_set_new(specs, i, json_string(spec));
    }
}

/* A run that the first release stored paid the default commission beside a stated spread. */
static void keep_commission(json_t *settings, const Run *run)
{
    if (json_object_get(json_array_get(run_get(run, "backtests"), 0), "counts_payouts") ||
        json_object_get(settings, "commission"))
        return;
    g_autoptr(json_t) result = run_read_json(run, result_file(1, FILE_RESULT).path, NULL);
    const json_t *paid = json_object_get(result, "settings");
    if (json_get_number(paid, "spread") > 0 && json_get_number(paid, "commission") > 0)
        json_object_set(settings, "commission", json_object_get(paid, "commission"));
}

json_t *request_with_changes(const Run *run, json_t *changes, bool drops_params)
{
    json_t *request = json_deep_copy(run_get(run, "request"));
    if (drops_params)
        json_object_del(request, "params");
    if (json_object_get(changes, "data"))
        json_object_del(request, "data_options");
    keep_commission(json_object_get(request, "settings"), run);
    json_object_update_recursive(request, changes);
    request_complete(request);
    return request;
}

bool plan_is_for_library(const json_t *plan)
{
    return g_strcmp0(json_get_string(plan, "engine"), "reference") == 0;
}

static void warn_of_unpaid_dividends(Warnings *warnings, const char *spec)
{
    if (!warnings_has(warnings, "paid_dividends"))
        return;
    warnings_remove(warnings, "paid_dividends");
    warnings_add(warnings, "unpaid_dividends",
                 "%s has dividends, which the reference engine does not pay\n"
                 "to count them, use " SETTING_AS("engine", "native"),
                 spec);
}

static json_t *plan_one(json_t *request, const char *spec, GError **error)
{
    g_autoptr(Warnings) warnings = warnings_new();
    const json_t *options = json_object_get(request, "data_options");
    g_autoptr(Bars) bars = market_load(spec, options, warnings, error);
    if (!bars)
        return NULL;
    g_autoptr(json_t) known = market_settings(spec);
    g_autoptr(json_t) settings = terms_settle(json_object_get(request, "settings"), known, bars,
                                              plan_is_for_library(request), error);
    if (!settings || !carry_add(bars, spec, settings, options, warnings, error))
        return NULL;
    g_autofree char *hash = snapshot_save(bars, error);
    if (!hash)
        return NULL;
    if (plan_is_for_library(request))
        warn_of_unpaid_dividends(warnings, spec);
    json_t *plan = json_deep_copy(request);
    json_object_update_new(plan, json_pack("{s:s, s:s, s:O, s:O, s:b}", "data", spec, "data_sha256",
                                           hash, "settings", settings, "warnings", warnings,
                                           "counts_payouts", true));
    return plan;
}

json_t *plans_from_request(json_t *request, GError **error)
{
    g_autoptr(json_t) plans = json_array();
    gsize i;
    json_t *spec;
    json_array_foreach (json_object_get(request, "data"), i, spec) {
        json_t *plan = plan_one(request, json_string_value(spec) ?: "", error);
        if (!plan)
            return NULL;
        json_array_append_new(plans, plan);
    }
    return g_steal_pointer(&plans);
}

/* The keys that plan_to_job() reads. */
json_t *plan_recipe(const json_t *plan)
{
    static const char *const KEYS[] = {"strategy", "params", "settings", "engine", "timeout"};
    json_t *recipe = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_object_set_new(recipe, KEYS[i], json_deep_copy(json_object_get(plan, KEYS[i])));
    return recipe;
}

bool plan_to_job(const json_t *plan, const char *code, const Bars *bars, BacktestJob *job,
                 GError **error)
{
    *job = (BacktestJob){code,
                         bars,
                         json_get_string(plan, "strategy"),
                         .settings = json_object_get(plan, "settings"),
                         .params = json_object_get(plan, "params"),
                         .bars_sha256 = json_get_string(plan, "data_sha256")};
    if (plan_is_for_library(plan))
        job->engine = ENGINE_REFERENCE;
    return limits_from_settings(&job->limits, json_number_value(json_object_get(plan, "timeout")),
                                error);
}

static gsize count_finished(const Run *run)
{
    gsize count = json_array_size(run_get(run, "backtests"));
    while (count > 0 && !run_hash(run, result_file(count, FILE_RESULT).path))
        count--;
    return count;
}

/* Plans that are made together share a "batch". */
void plans_append(Run *run, json_t *plans)
{
    json_t *backtests = run_get(run, "backtests"), *plan;
    gsize finished = count_finished(run), i;
    while (json_array_size(backtests) > finished)
        json_array_remove(backtests, finished);
    json_array_foreach (plans, i, plan) {
        json_object_del(plan, "attempt");
        json_object_set_new(plan, "batch", json_integer((json_int_t)finished));
        json_array_append(backtests, plan);
    }
}

void plans_renew(Run *run)
{
    const json_t *backtests = run_get(run, "backtests");
    gsize count = json_array_size(backtests);
    gsize first = json_get_integer(json_array_get(backtests, count - 1), "batch");
    if (first >= count_finished(run) ||
        (gsize)json_get_integer(json_array_get(backtests, first), "attempt") == attempt_count(run))
        return;
    g_autoptr(json_t) copies = json_array();
    for (gsize i = first; i < count; i++)
        json_array_append_new(copies, json_deep_copy(json_array_get(backtests, i)));
    plans_append(run, copies);
}

/* Until a run has a result, changes are corrections: they stay, and new parameters replace the
 * old, which may be misspelt. After that they hold for one rerun. */
bool pipeline_plan_rerun(Run *run, json_t *changes, GError **error)
{
    if (attempt_count(run) == 0)
        return error_set(error, ERROR_INPUT, "run %s has no code yet\n" RESUME("%s"), run->id,
                         run->id);
    gsize finished = count_finished(run);
    bool drops_params = finished == 0 && json_object_size(json_object_get(changes, "params")) > 0;
    g_autoptr(json_t) request = request_with_changes(run, changes, drops_params);

    g_autoptr(json_t) plans = plans_from_request(request, error);
    if (!plans)
        return false;
    repair_close(run);
    plans_append(run, plans);
    if (finished == 0)
        run_set(run, "request", json_incref(request));
    return true;
}
