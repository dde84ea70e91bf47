#include "pipeline/fit/fit.h"

#include <math.h>
#include <string.h>

#include "base/log.h"
#include "base/message.h"
#include "market/containers/container.h"
#include "market/snapshot.h"
#include "pipeline/fit/search.h"
#include "pipeline/fit/steps.h"
#include "pipeline/fit/supply.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"

#define MOST_LISTED 20
#define LONGEST_ITEM 400

Plan *fit_undo(const Plan *plan)
{
    g_autoptr(json_t) own = plan->unfitted ? json_deep_copy(plan->unfitted) : NULL;
    Plan *before = own ? plan_from_json(own) : plan_copy(plan);
    set_json(&before->params, json_deep_copy(plan->params)); /* a sweep's */
    before->sweep = plan->sweep;
    return before;
}

static json_t *list_words(const json_t *form, const char *key)
{
    const json_t *given = json_object_get(form, key);
    g_autoptr(json_t) items =
        json_is_array(given) ? json_copy((json_t *)given) : json_pack("[O*]", given);
    json_t *list = json_array();
    FOR_EACH_ITEM (item, items) {
        g_autofree char *dumped = json_dumps(item, JSON_ENCODE_ANY);
        g_autofree char *text = text_excerpt(json_string_value(item) ?: dumped, LONGEST_ITEM);
        if (json_array_size(list) < MOST_LISTED &&
            !g_regex_match_simple("^(|null|none|nothing|n/a)\\.?$", text, G_REGEX_CASELESS, 0))
            json_array_append_new(list, json_string(text));
    }
    return list;
}

static void depart_by(const Fitting *fitting, const char *key, const char *phrase, const char *lead)
{
    g_autoptr(json_t) items = list_words(fitting->needs->form, key);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_ITEM (item, items) {
        g_string_append_printf(text, " %s", json_string_value(item));
        g_string_append(text, g_str_has_suffix(text->str, ".") ? "" : ".");
    }
    if (text->len > 0)
        fit_depart(fitting, key, phrase, "%s%s", lead, text->str);
}

static void note_rules(const Fitting *fitting)
{
    Fit *fit = fitting->plan->fit;
    fit->assumed = list_words(fitting->needs->form, "assumed");
    fit->left_out = list_words(fitting->needs->form, "left_out");
    depart_by(fitting, "left_out", "with a part left out",
              "This leaves out part of the source's strategy.");
    depart_by(fitting, "added", "with a rule of the model's own",
              "The model added what the source lacks.");
    if (fitting->needs->is_unread)
        fit_choose(fitting, "spec",
                   "not in the form asked for, so rbi could not check the source's bars, leverage "
                   "or claims");
}

static bool asks_nothing(const Needs *needs)
{
    return json_object_size(needs->form) == 0 && !needs->file && !needs->sample &&
           !needs->is_unread;
}

typedef struct {
    Run *run;
    const Needs *needs;
    json_t *found;
    GPtrArray *fitted;
} Work;

/* A run with a result has code that does without whatever it lacks, and a revision may drop it. */
static bool must_be_supplied(const Run *run)
{
    return plans_count_finished(run) == 0 && !(run->parent && attempt_count(run) == 0);
}

/* Takes `plan`, which has data. */
static bool fit_one(const Work *work, const Plan *before, Plan *plan, bool is_found, GError **error)
{
    g_ptr_array_add(work->fitted, plan);
    plan->sweep = before->sweep;
    set_json(&plan->params, json_deep_copy(before->params));
    set_json(&plan->request, json_deep_copy(before->request));
    set_json(&plan->unfitted, plan_to_json(before));
    set_text(&plan->fitted_to, work->needs->hash);
    if (asks_nothing(work->needs))
        return true;
    Fitting fitting = {work->needs, is_found ? work->found : NULL, plan,
                       .bars = snapshot_load(plan->data_sha256, error)};
    plan->fit = g_new(Fit, 1);
    *plan->fit = (Fit){json_object(), g_ptr_array_new_with_free_func(departure_free),
                       .usual_commission = NAN};
    bool ok = fitting.bars && (!must_be_supplied(work->run) ||
                               supply_check(work->needs, plan, fitting.bars, error));
    if (ok)
        fit_instruments(&fitting);
    ok = ok && fit_bars(&fitting, error);
    if (ok) {
        fit_account(&fitting);
        note_rules(&fitting);
    }
    if (ok && fitting.has_changed) {
        g_free(plan->data_sha256);
        ok = (plan->data_sha256 = snapshot_save(fitting.bars, error)) != NULL;
    }
    g_clear_pointer(&fitting.bars, bars_free);
    return ok;
}

/* Returns the user's request over what was found. */
static json_t *with_additions(const json_t *request, const json_t *additions)
{
    json_t *whole = json_deep_copy(additions),
           *series = json_deep_copy(json_object_get(whole, "with"));
    g_autoptr(json_t) own = json_deep_copy(request);
    json_object_update_recursive(whole, own);
    for (gsize i = json_array_size(series); i-- > 0;) {
        const char *text = json_string_value(json_array_get(series, i));
        bool is_given = false;
        FOR_EACH_ITEM (item, json_object_get(own, "with"))
            is_given |= strncmp(text, json_string_value(item) ?: "", strcspn(text, "=") + 1) == 0;
        if (is_given)
            json_array_remove(series, i);
    }
    json_array_extend(series, json_object_get(own, "with"));
    json_object_set_new(whole, "with", series);
    return whole;
}

static bool plan_with(const Work *work, const Plan *before, const json_t *additions, bool is_found,
                      GError **error)
{
    g_autoptr(json_t) request = with_additions(before->request, additions);
    g_autoptr(GPtrArray) plans = plans_from_request(request, error);
    if (plans && fit_wants_close(work->needs, plans->pdata[0])) {
        json_object_set_new(json_object_get(request, "settings"), "trade_on_close", json_true());
        g_ptr_array_unref(plans);
        plans = plans_from_request(request, error);
    }
    while (plans && plans->len > 0)
        if (!fit_one(work, before, g_ptr_array_steal_index(plans, 0), is_found, error))
            return false;
    return plans != NULL;
}

/* Says whose choice it was, since the user never named that data. */
static bool plan_found(Work *work, const Plan *before, GError **error)
{
    const Needs *needs = work->needs;
    set_json(&work->found, search_data(needs, before->request, work->run->found, error));
    g_autoptr(GError) cause = NULL;
    if (!work->found ||
        plan_with(work, before, json_object_get(work->found, "request"), true, &cause))
        return work->found != NULL;
    if (needs->traded->len == 0 || work->fitted->len > 0)
        return (g_propagate_error(error, g_steal_pointer(&cause)), false);
    g_autofree char *list = instruments_list(needs->traded), *read = instruments_list(needs->read);
    if (json_object_get(json_object_get(work->found, "request"), "with"))
        return error_set(error, cause->code,
                         "the %s trades %s and reads %s, but %s\nor give that data yourself: " PASS(
                             "%s") ", or " PASS_AS("with", "NAME=FILE") TO_GO_ON,
                         needs->who, list, read, cause->message,
                         needs_is_portfolio(needs) ? "universe" : "data", GO_ON(needs));
    return error_set(error, cause->code,
                     "the %s trades %s, but %s\nor give other prices: " PASS("%s") TO_GO_ON,
                     needs->who, list, cause->message,
                     needs_is_portfolio(needs) ? "universe" : "data", GO_ON(needs));
}

/* A page names the data again that it was shown. */
static bool is_as_found(const Run *run, const Plan *plan)
{
    const json_t *found = json_object_get(run->found, "request");
    return json_equal(json_object_get(found, "universe"),
                      json_object_get(plan->request, "universe")) ||
           json_equal(json_object_get(found, "data"), json_object_get(plan->request, "data"));
}

static bool fit_plan(Work *work, const Plan *before, GError **error)
{
    if (!before->data || is_as_found(work->run, before))
        return plan_found(work, before, error);
    /* Both need the data read again, which a pipe does not allow. */
    bool can_read = before->request && !container_is_stream(before->data);
    g_autoptr(Bars) bars =
        can_read && work->needs->read->len > 0 ? snapshot_load(before->data_sha256, NULL) : NULL;
    g_autoptr(GPtrArray) missing =
        bars ? supply_list_missing(work->needs, before, bars) : g_ptr_array_new();
    g_autoptr(json_t) series = search_series_at_hand(missing, work->run->found);
    g_autoptr(json_t) additions =
        json_pack("{s:O*}", "with", json_array_size(series) ? series : NULL);
    if (json_array_size(series) > 0 || (can_read && fit_wants_close(work->needs, before)))
        return plan_with(work, before, additions, false, error);
    return fit_one(work, before, plan_copy(before), false, error);
}

static void log_choices(const Plan *plan)
{
    FOR_EACH_MEMBER (key, text, plan->fit ? plan->fit->choices : NULL)
        log_step("fit", "%s: %s", SHORT(g_strdelimit(g_strdup(key), "_", ' ')),
                 json_string_value(text));
}

static bool is_fitted(const Plan *plan, const Needs *needs)
{
    return plan->fitted_to ? g_str_equal(plan->fitted_to, needs->hash)
                           : plan->data && asks_nothing(needs);
}

static bool fit_all(Run *run, const Needs *needs, GPtrArray *plans, GError **error)
{
    g_autoptr(GPtrArray) fitted = g_ptr_array_new_with_free_func(plan_free);
    Work work = {run, needs, NULL, fitted};
    bool ok = true;
    for (guint i = 0; ok && i < plans->len; i++) {
        g_autoptr(Plan) before = fit_undo(plans->pdata[i]);
        /* Several that came of one without data are found again together. */
        if (before->data || !work.found)
            ok = fit_plan(&work, before, error);
    }
    g_autoptr(json_t) found = work.found;
    if (!ok)
        return false;
    if (found)
        set_json(&run->found, json_incref(found));
    log_choices(fitted->pdata[0]);
    g_ptr_array_set_size(plans, 0);
    g_ptr_array_extend_and_steal(plans, g_steal_pointer(&fitted));
    return true;
}

bool fit_plans(Run *run, GPtrArray *plans, GError **error)
{
    g_autoptr(Needs) needs = needs_of(run);
    return is_fitted(plans->pdata[0], needs) || fit_all(run, needs, plans, error);
}

bool fit_run(Run *run, GError **error)
{
    plans_renew(run);
    gsize finished = plans_count_finished(run);
    const Plan *next = run_plan(run, finished + 1);
    g_autoptr(Needs) needs = next ? needs_of(run) : NULL;
    if (!next || is_fitted(next, needs))
        return true;
    gint64 batch = next->batch;
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func(plan_free);
    for (gsize number = finished + 1; number <= run->backtests->len; number++)
        g_ptr_array_add(plans, plan_copy(run_plan(run, number)));
    if (!fit_all(run, needs, plans, error))
        return false;
    plans_append(run, (Plan **)plans->pdata, plans->len);
    for (gsize number = finished + 1; number <= run->backtests->len; number++)
        run_plan(run, number)->batch = batch;
    return run_save(run, error);
}
