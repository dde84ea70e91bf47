/* The verdict on a sweep. */
#include "base/grades.h"
#include "market/dating.h"
#include "results/sweep/sweep.h"
#include "results/verdict/cautions.h"
#include "results/verdict/judgement.h"
#include "results/verdict/reasons.h"

/* Judges `result` as one of `trials`, and gives the verdict's first reason after `opening`. */
static bool passes_alone(Result result, gint64 trials, const char *opening, GString *reason)
{
    result.trials = trials;
    g_autoptr(Judgement) verdict = judgement_of(&result);
    const char *first = json_string_value(json_array_get(verdict->reasons, 0));
    g_string_printf(reason, "%s, %c%s", opening, g_ascii_tolower(first[0]), first + 1);
    if (!judgement_is(verdict, GRADE_WORTH_WATCHING))
        return false;
    g_string_insert(reason, (gssize)reason->len - 1, ", and passed every test of luck");
    return true;
}

static bool has_choice(const json_t *sweep, GString *reason)
{
    if (json_is_object(json_object_get(sweep, "chosen")))
        return true;
    g_string_printf(reason,
                    "Before %.10s every combination failed, made no trade or lost everything.",
                    ON_CLOCK(sweep, json_get_string(sweep, "split")));
    return false;
}

/* `portfolio` names the benchmark, and may be NULL. Free with result_free(). */
static Result *read_stretch(const json_t *sweep, const char *key, const json_t *portfolio)
{
    Result *stretch = result_read(json_object_get(sweep, key));
    if (json_is_object(portfolio))
        stretch->portfolio = result_portfolio_from_json(portfolio);
    return stretch;
}

static bool holds_out(const json_t *sweep, const json_t *portfolio, GString *reason)
{
    g_autoptr(Result) holdout = read_stretch(sweep, "holdout", portfolio);
    return judgement_state_return(g_string_append(reason, "Out of sample it "), holdout);
}

static bool beats_best_by_chance(const json_t *sweep, GString *reason)
{
    return judgement_state_confidence(
        reason, "the best in-sample Sharpe ratio is more than luck",
        json_get_number(json_object_get(sweep, "deflated_sharpe"), "probability"),
        json_get_number(sweep, "trials"));
}

/* The picks never saw these bars, so only a further sweep is a further trial on them. The checks
 * belong to the last rule. */
static bool walks_forward(const json_t *sweep, const json_t *portfolio, GString *reason)
{
    g_autoptr(Result) walk = read_stretch(sweep, "walk_forward", portfolio);
    return passes_alone(judgement_as_checked(walk), json_get_integer(sweep, "sweeps"),
                        "Walking forward", reason);
}

static bool stands_alone(const json_t *sweep, const Result *chosen, GString *reason)
{
    if (chosen)
        return passes_alone(*chosen, MAX(chosen->trials, json_get_integer(sweep, "trials")),
                            "On all the bars", reason);
    g_string_append(reason, "The chosen parameters were not checked for look-ahead.");
    return false;
}

static Judgement *judge(const json_t *sweep, const Result *chosen, const json_t *portfolio)
{
    Reasons all = reasons_start("parameters picked in sample held up out of sample");
    if (!reasons_note(&all, has_choice(sweep, all.reason),
                      "there were no parameters to choose from"))
        return reasons_end(&all, 0, NULL);
    reasons_note(&all, holds_out(sweep, portfolio, all.reason),
                 "the best parameters made no profit out of sample");
    reasons_note(&all, beats_best_by_chance(sweep, all.reason),
                 "the best of this many trials could be luck");
    reasons_note(&all, walks_forward(sweep, portfolio, all.reason),
                 "the parameters do not pass the walk-forward test");
    reasons_note(&all, stands_alone(sweep, chosen, all.reason),
                 "the chosen parameters do not pass as a backtest on all the bars");
    return reasons_end(&all, json_get_integer(sweep, "trials"),
                       json_object_get(sweep, "trials_counted"));
}

json_t *sweep_judge(const json_t *record, const json_t *results)
{
    g_autoptr(Result) chosen = NULL;
    g_autoptr(Judgement) verdict = NULL;
    g_autoptr(Fit) fit = NULL;
    const json_t *portfolio = NULL;
    for (gsize i = json_array_size(results); !verdict && i-- > 0;) {
        g_autoptr(Result) result = result_read(json_array_get(results, i));
        if (g_strcmp0(result->code_sha256, json_get_string(record, "code_sha256")) != 0)
            continue;
        verdict = judgement_of_faults(result);
        if (g_strcmp0(result->data_sha256, json_get_string(record, "data_sha256")) == 0) {
            portfolio = json_object_get(json_array_get(results, i), "portfolio");
            fit = fit ?: g_steal_pointer(&result->fit);
        }
        if (!chosen &&
            (double)result->number == json_get_number(json_object_get(record, "chosen"), "result"))
            chosen = g_steal_pointer(&result);
    }
    if (!verdict) {
        verdict = judge(record, chosen, portfolio);
        cautions_put_departures_first(verdict, fit);
    }
    return judgement_to_json(verdict);
}
