#include "pipeline/run/plan.h"

#include <string.h>

#include "base/message.h"
#include "market/data/assemble.h"
#include "market/data/load.h"
#include "market/home.h"
#include "market/snapshot.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"

static void default_to(json_t *request, const char *key, json_t *value)
{
    if (!json_object_get(request, key))
        json_object_set(request, key, value);
    json_decref(value);
}

bool request_names_data(const json_t *request)
{
    return json_object_get(request, "data") || json_object_get(request, "universe");
}

void request_complete(json_t *request)
{
    default_to(request, "data_options", json_object());
    default_to(request, "settings", json_object());
    default_to(request, "params", json_object());
    market_make_absolute(json_object_get(request, "settings"));
    sources_make_absolute(request);
}

bool plan_is_from_first_release(const Plan *plan)
{
    return plan && !plan->counts_payouts;
}

/* The first release paid the default commission beside a stated spread. */
static void keep_commission(json_t *settings, const Run *run)
{
    if (!plan_is_from_first_release(run_plan(run, 1)) || json_object_get(settings, "commission"))
        return;
    g_autoptr(Result) result = run_read_result(run, 1, NULL);
    const json_t *paid = result ? result->settings : NULL;
    if (json_get_number(paid, "spread") > 0 && json_get_number(paid, "commission") > 0)
        json_object_set(settings, "commission", json_object_get(paid, "commission"));
}

/* What other data makes void. */
static const char *const OF_THE_DATA[] = {
    "data", "universe", "data_options", "benchmark", "currency", "fx", NULL};

static bool has_name_of(const json_t *items, const char *item)
{
    FOR_EACH_ITEM (other, items) {
        const char *text = json_string_value(other) ?: "";
        gsize length = strcspn(text, "=");
        if (text[length] ? strncmp(text, item, length + 1) == 0 : !strchr(item, '='))
            return true;
    }
    return false;
}

/* Of a list of NAME=VALUE, those stay whose names are not given again. */
static void keep_others(json_t *request, const json_t *before, const json_t *changes,
                        const char *key)
{
    const json_t *given = json_object_get(changes, key);
    if (json_array_size(given) == 0)
        return;
    json_t *all = json_array();
    FOR_EACH_ITEM (item, json_object_get(before, key))
        if (!has_name_of(given, json_string_value(item) ?: ""))
            json_array_append_new(all, json_deep_copy(item));
    json_array_extend(all, (json_t *)given);
    json_object_set_new(request, key, all);
}

/* NAME=none takes a series away, with its lag. */
static void drop_series(json_t *request, const json_t *before, const json_t *changes)
{
    g_autoptr(json_t) dropped = json_array();
    FOR_EACH_ITEM (item, json_object_get(changes, "with")) {
        const char *text = json_string_value(item) ?: "";
        if (g_strcmp0(strchr(text, '='), "=none") == 0 &&
            has_name_of(json_object_get(before, "with"), text))
            json_array_append_new(dropped, json_string(text));
    }
    for (const char *const *key = (const char *[]){"with", "lag", NULL}; *key; key++) {
        json_t *items = json_object_get(request, *key);
        for (gsize i = json_array_size(items); i-- > 0;)
            if (has_name_of(dropped, json_string_value(json_array_get(items, i)) ?: ""))
                json_array_remove(items, i);
        if (json_array_size(items) == 0)
            json_object_del(request, *key);
    }
}

static void unset(json_t *request, const char *name)
{
    json_object_del(json_object_get(request, "settings"), name);
    json_object_del(json_object_get(request, "data_options"), name);
    json_object_del(request, name);
}

/* The market that was stated for the old data says nothing of data that knows its own. */
static void drop_old_data(json_t *request, const json_t *changes)
{
    for (const char *const *key = OF_THE_DATA; *key; key++)
        json_object_del(request, *key);
    json_t *settings = json_object_get(request, "settings");
    const json_t *specs = json_object_get(changes, "data") ?: json_object_get(changes, "universe");
    FOR_EACH_ITEM (spec, specs) {
        g_autoptr(json_t) known = market_settings(json_string_value(spec) ?: "");
        const json_t *own = json_object_get(known, "market");
        if (own && !json_equal(own, json_object_get(settings, "market")))
            json_object_del(settings, "market");
    }
}

json_t *request_with_changes(const Run *run, const json_t *base, json_t *changes, bool drops_params)
{
    json_t *request = json_deep_copy(base);
    if (drops_params)
        json_object_del(request, "params");
    FOR_EACH_ITEM (name, json_object_get(changes, "unset"))
        unset(request, json_string_value(name) ?: "");
    if (request_names_data(changes) && (request_names_data(base) || plans_count_finished(run) > 0))
        drop_old_data(request, changes);
    g_autoptr(json_t) before = json_copy(request);
    keep_commission(json_object_get(request, "settings"), run);
    json_object_update_recursive(request, changes);
    json_object_del(request, "unset");
    for (const char *const *key = (const char *[]){"with", "lag", "currency", "fx", NULL}; *key;
         key++)
        keep_others(request, before, changes, *key);
    drop_series(request, before, changes);
    request_complete(request);
    return request;
}

static json_t *request_of_plan(const Run *run, const Plan *plan)
{
    json_t *request = json_deep_copy(plan->request ?: run->request);
    if (!plan->request) /* it was stored by the first release */
        json_object_update_new(request,
                               json_pack("{s:[s], s:o*, s:o*}", "data", plan->data, "data_options",
                                         json_deep_copy(plan->data_options), "settings",
                                         json_deep_copy(plan->settings)));
    json_object_set_new(request, "params", json_deep_copy(plan->params));
    return request;
}

json_t *request_of_backtest(const Run *run, gsize number)
{
    const Plan *next = run_plan(run, plans_count_finished(run) + 1);
    if (run_plan(run, number))
        return request_of_plan(run, run_plan(run, number));
    if (!next || next->batch == 0)
        return json_deep_copy(run->request);
    json_t *request = request_of_plan(run, run_plan(run, next->batch + 1)),
           *data = json_object_get(request, "data");
    for (number = next->batch + 2; number <= run->backtests->len; number++)
        json_array_extend(data, json_object_get(run_plan(run, number)->request, "data"));
    return request;
}

static bool is_for_library(const Plan *plan)
{
    return g_strcmp0(plan->engine, "reference") == 0;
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

/* What can be told before there is any data. */
static bool check_without_data(const Plan *plan, GError **error)
{
    g_autoptr(MarketOptions) options = market_options_parse(plan->data_options, error);
    return options && sources_read_bar(plan->sources, &(gint64){0}, error) &&
           (!plan->published ||
            market_parse_span(plan->published, &(gint64){0}, &(gint64){0}, &(bool){0}) ||
            error_set(
                error, ERROR_INPUT,
                SETTING("published") " is \"%s\"\ngive a date such as 2007, 2007-05 or 2007-05-14",
                EXCERPT(plan->published, 40)));
}

/* `spec` is NULL for a universe, and where no data is named. */
static Plan *plan_one(const json_t *request, const char *spec, GError **error)
{
    g_autoptr(json_t) own = json_deep_copy(request);
    g_autoptr(Plan) plan = plan_from_json(own);
    set_json(&plan->request, json_deep_copy(request));
    json_object_set_new(plan->request, "data", spec ? json_pack("[s]", spec) : NULL);
    set_json(&plan->sources, sources_of_request(request));
    g_autofree char *label = sources_label(plan->sources);
    set_text(&plan->data, label ?: spec);
    set_json(&plan->warnings, warnings_new());
    plan->counts_payouts = true;
    if (!check_without_data(plan, error))
        return NULL;
    if (!plan->data) {
        if (!market_may_read_files() &&
            !sources_check_no_paths(plan->sources, plan->settings, error))
            return NULL;
        plan->data_sha256 = g_strdup("");
        return g_steal_pointer(&plan);
    }
    g_autoptr(json_t) stated = g_steal_pointer(&plan->settings);
    Wanted wanted = {spec,
                     plan->sources,
                     plan->data_options,
                     stated,
                     {.is_for_backtest = true},
                     .is_for_library = is_for_library(plan)};
    g_autoptr(Bars) bars = assemble(&wanted, &plan->settings, plan->warnings, error);
    if (!bars || !(plan->data_sha256 = snapshot_save(bars, error)))
        return NULL;
    if (is_for_library(plan))
        warn_of_unpaid_dividends(plan->warnings, plan->data);
    return g_steal_pointer(&plan);
}

GPtrArray *plans_from_request(const json_t *request, GError **error)
{
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func(plan_free);
    const json_t *specs = json_object_get(request, "data");
    g_autoptr(json_t) one = specs ? NULL : json_pack("[n]");
    if (specs && json_object_get(request, "universe"))
        return error_null(
            error, ERROR_INPUT,
            SETTING("universe") " and " SETTING(
                "data") " cannot go together\n"
                        "repeat " SETTING("universe") " for more instruments, or use " SETTING(
                            "with") " for a series that is only read");
    FOR_EACH_ITEM (spec, one ?: specs) {
        Plan *plan = plan_one(request, one ? NULL : json_string_value(spec) ?: "", error);
        if (!plan)
            return NULL;
        g_ptr_array_add(plans, plan);
    }
    return g_steal_pointer(&plans);
}

/* What plan_to_job() reads. */
json_t *plan_recipe(const Plan *plan)
{
    return json_pack("{s:s*, s:o*, s:o*, s:s*, s:o*, s:o*}", "strategy", plan->strategy, "params",
                     json_deep_copy(plan->params), "settings", json_deep_copy(plan->settings),
                     "engine", plan->engine, "timeout", json_real(plan->timeout), "sources",
                     json_deep_copy(plan->sources));
}

bool plan_to_job(const Plan *plan, const char *code, const Bars *bars, BacktestJob *job,
                 GError **error)
{
    *job = (BacktestJob){code,
                         bars,
                         plan->strategy,
                         .settings = plan->settings,
                         .params = plan->params,
                         .bars_sha256 = plan->data_sha256,
                         .engine = is_for_library(plan) ? ENGINE_REFERENCE : ENGINE_NATIVE};
    return limits_from_settings(&job->limits, plan->timeout > 0 ? plan->timeout : 0, error);
}

gsize plans_count_finished(const Run *run)
{
    gsize count = run->backtests->len;
    while (count > 0 && !run_hash(run, result_file(count, FILE_RESULT).path))
        count--;
    return count;
}

void plans_append(Run *run, Plan *const *plans, gsize count)
{
    gsize finished = plans_count_finished(run), unfinished = run->backtests->len - finished;
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (gsize i = 0; i < count; i++) {
        Plan *plan = plan_copy(plans[i]);
        plan->attempt = 0;
        plan->batch = (gint64)finished;
        g_ptr_array_add(copies, plan);
    }
    g_ptr_array_remove_range(run->backtests, finished, unfinished);
    g_ptr_array_extend(run->backtests, copies, NULL, NULL);
}

void plans_renew(Run *run)
{
    gsize count = run->backtests->len, first = count ? run_plan(run, count)->batch : 0;
    if (first < plans_count_finished(run) &&
        (gsize)run_plan(run, first + 1)->attempt != attempt_count(run))
        plans_append(run, (Plan **)run->backtests->pdata + first, count - first);
}
