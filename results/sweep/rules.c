/* The verdict on a sweep. Each rule reads its record, with the chosen point's result added. */
#include "results/verdict/rules.h"
#include "base/grades.h"
#include "results/sweep/sweep.h"
#include "results/verdict/judgement.h"

/* Judges `result` as one of `trials`, and gives the verdict's first reason after `opening`. */
static bool passes_alone(const json_t *result, json_t *trials, const char *opening, GString *reason)
{
    g_autoptr(json_t) subject = json_copy((json_t *)result);
    json_object_set(subject, "trials", trials);
    g_autoptr(json_t) verdict = judgement_of(subject);
    const char *first = json_string_value(json_array_get(json_object_get(verdict, "reasons"), 0));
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
    g_string_printf(reason, "Before %.10s every point failed, made no trade or lost everything.",
                    json_get_string(sweep, "split"));
    return false;
}

static bool holds_out(const json_t *sweep, GString *reason)
{
    return judgement_state_return(g_string_append(reason, "On the held-out bars it "),
                                  json_object_get(sweep, "holdout"));
}

static bool beats_best_by_chance(const json_t *sweep, GString *reason)
{
    return judgement_state_confidence(
        reason, "the best Sharpe ratio on the earlier bars is more than luck",
        json_get_number(json_object_get(sweep, "deflated_sharpe"), "probability"),
        json_get_number(sweep, "trials"));
}

/* The picks never saw these bars, so only a further sweep is a further trial on them. The checks
 * belong to the last rule. */
static bool walks_forward(const json_t *sweep, GString *reason)
{
    g_autoptr(json_t) walk = judgement_all_checked();
    json_object_update(walk, json_object_get(sweep, "walk_forward"));
    return passes_alone(walk, json_object_get(sweep, "sweeps"), "Walking forward", reason);
}

static bool stands_alone(const json_t *sweep, GString *reason)
{
    const json_t *result = json_object_get(sweep, "result");
    bool has_grown = json_get_integer(result, "trials") > json_get_integer(sweep, "trials");
    if (result)
        return passes_alone(result, json_object_get(has_grown ? result : sweep, "trials"),
                            "On all the bars", reason);
    g_string_append(reason, "The chosen parameters were not checked for look-ahead.");
    return false;
}

static const JudgementRule RULES[] = {
    {has_choice, "there were no parameters to choose from", true},
    {holds_out, "the best parameters made no profit on later bars", false},
    {beats_best_by_chance, "the best of this many trials could be luck", false},
    {walks_forward, "parameters picked on earlier bars prove nothing on later ones", false},
    {stands_alone, "the chosen parameters do not pass in their own full result", false},
    {NULL},
};

json_t *sweep_judge(const json_t *record, const json_t *results)
{
    g_autoptr(json_t) subject = json_copy((json_t *)record);
    double chosen = json_get_number(json_object_get(record, "chosen"), "result");
    for (gsize i = json_array_size(results); i-- > 0;) {
        json_t *result = json_array_get(results, i);
        if (g_strcmp0(json_get_string(result, "code_sha256"),
                      json_get_string(record, "code_sha256")) != 0)
            continue;
        json_t *invalid = judgement_of_faults(result);
        if (invalid)
            return invalid;
        if (json_get_number(result, "number") == chosen)
            json_object_set(subject, "result", result);
    }
    return judgement_by_rules(RULES, subject,
                              "parameters picked on earlier bars held up on later ones");
}
