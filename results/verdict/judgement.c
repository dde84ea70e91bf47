#include "results/verdict/judgement.h"

#include <math.h>

#include "base/grades.h"
#include "results/verdict/rules.h"

/* Each is the name of a check, the kind of a warning, or both. */
static const struct {
    const char *kind;
    bool is_check;
    const char *clause, *reason; /* the reason stands in for a missing warning */
} FAULTS[] = {
    {"lookahead", true, "it uses prices from the future, so its figures mean nothing",
     "It failed the look-ahead check."},
    {"audit", true, "its trades or equity do not agree with the bars", "It failed the audit."},
    {"not_repeatable", false, "it trades differently each time it runs", NULL},
};

static json_t *new_verdict(const char *grade, const char *opening, const char *clause)
{
    return json_pack("{s:s, s:o, s:[]}", "grade", grade, "sentence",
                     json_sprintf("%s: %s.", opening, clause), "reasons");
}

static void add_reason(json_t *verdict, const char *reason)
{
    json_array_append_new(json_object_get(verdict, "reasons"), json_string(reason));
}

bool judgement_is(const json_t *verdict, const char *grade)
{
    return g_strcmp0(json_get_string(verdict, "grade"), grade) == 0;
}

double judgement_percent(double probability)
{
    return isnan(probability) ? NAN : fmin(floor(probability * 1000) / 10, 99.9);
}

json_t *judgement_of_faults(const json_t *result)
{
    json_t *verdict = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        const char *message = judgement_warning(result, FAULTS[i].kind);
        const char *outcome = json_get_string(json_object_get(result, "checks"), FAULTS[i].kind);
        if (FAULTS[i].is_check ? g_strcmp0(outcome, "fail") != 0 : !message)
            continue;
        verdict = verdict ?: new_verdict(GRADE_INVALID, "Invalid", FAULTS[i].clause);
        add_reason(verdict, message ?: FAULTS[i].reason);
    }
    return verdict;
}

json_t *judgement_by_rules(const JudgementRule *rules, const json_t *subject, const char *success)
{
    g_autoptr(json_t) in_favour = new_verdict(GRADE_WORTH_WATCHING, "Worth watching", success);
    json_t *against = NULL;
    for (const JudgementRule *rule = rules; rule->passes; rule++) {
        g_autoptr(GString) reason = g_string_new(NULL);
        bool passes = rule->passes(subject, reason);
        if (!passes && !against)
            against = new_verdict(GRADE_NO_EVIDENCE, "No evidence of an edge", rule->failure);
        if (reason->len > 0)
            add_reason(passes ? in_favour : against, reason->str);
        if (!passes && rule->is_final)
            return against;
    }
    g_autoptr(GString) counted = g_string_new(NULL);
    judgement_state_trials(subject, counted);
    if (counted->len > 0)
        add_reason(against ?: in_favour, counted->str);
    return against ?: g_steal_pointer(&in_favour);
}

json_t *judgement_of(const json_t *result)
{
    const char *success = "neither luck nor the market's own move is likely to explain its profit";
    return judgement_of_faults(result) ?: judgement_by_rules(JUDGEMENT_RULES, result, success);
}
