#include "results/verdict/reasons.h"

#include <math.h>

#include "base/grades.h"

Judgement *judgement_new(const char *grade, const char *opening, const char *clause)
{
    Judgement *verdict = g_new(Judgement, 1);
    *verdict = (Judgement){g_strdup(grade), g_strdup_printf("%s: %s.", opening, clause),
                           .reasons = json_array()};
    return verdict;
}

void judgement_add_reason(Judgement *verdict, const char *reason)
{
    if (*reason)
        json_array_append_new(verdict->reasons, json_string(reason));
}

Reasons reasons_start(const char *success)
{
    return (Reasons){g_string_new(NULL),
                     judgement_new(GRADE_WORTH_WATCHING, "Worth watching", success), NULL};
}

bool reasons_note(Reasons *reasons, bool passes, const char *failure)
{
    if (!passes && !reasons->against)
        reasons->against = judgement_new(GRADE_NO_EVIDENCE, "No evidence of an edge", failure);
    judgement_add_reason(passes ? reasons->in_favour : reasons->against, reasons->reason->str);
    g_string_truncate(reasons->reason, 0);
    return passes;
}

static void state_trials(GString *reason, int trials, const json_t *counted)
{
    int here = (int)json_get_integer(counted, "here"),
        runs = (int)json_get_integer(counted, "runs"),
        elsewhere = (int)json_get_integer(counted, "elsewhere");
    if (trials == 1) {
        g_string_append(reason, "It counts 1 trial: nothing else was tried on this instrument.");
        return;
    }
    g_string_printf(reason,
                    "It counts %d trials: %d version%s of code and parameters on this "
                    "instrument's history",
                    trials, here, here == 1 ? "" : "s");
    if (runs > 1)
        g_string_append_printf(reason, ", in %d runs", runs);
    if (elsewhere > 0)
        g_string_append_printf(reason, ", and %d of the same code on other instruments or dates",
                               elsewhere);
    if (trials > here + elsewhere)
        g_string_append_printf(reason, ", and %d more that an earlier result counted",
                               trials - here - elsewhere);
    g_string_append_c(reason, '.');
}

Judgement *reasons_end(Reasons *reasons, gint64 trials, const json_t *counted)
{
    g_autoptr(GString) reason = reasons->reason;
    g_autoptr(Judgement) in_favour = reasons->in_favour;
    if (counted)
        state_trials(reason, (int)trials, counted);
    judgement_add_reason(reasons->against ?: in_favour, reason->str);
    return reasons->against ?: g_steal_pointer(&in_favour);
}

bool judgement_state_confidence(GString *reason, const char *claim, double confidence,
                                double trials)
{
    if (isnan(confidence)) {
        g_string_printf(reason, "Its returns give no sign that %s.", claim);
        return false;
    }
    g_string_printf(reason, "The confidence that %s is %.1f%%", claim,
                    judgement_percent(confidence));
    if (trials > 1)
        g_string_append_printf(reason, ", allowing for %.0f trials", trials);
    if (confidence < JUDGEMENT_CONFIDENCE)
        g_string_append_printf(reason, "; it needs %.0f%%", JUDGEMENT_CONFIDENCE * 100);
    g_string_append_c(reason, '.');
    return confidence >= JUDGEMENT_CONFIDENCE;
}

bool judgement_state_return(GString *reason, const Result *result)
{
    double own = result->metrics.return_pct;
    double held = result->buy_hold.return_pct;
    g_string_append_printf(reason, "returned %+.1f%%", own);
    const ResultPortfolio *portfolio = result->portfolio;
    if (isfinite(held))
        g_string_append_printf(reason, ", against %+.1f%% for %s", held,
                               !portfolio             ? "buy and hold"
                               : portfolio->benchmark ? EXCERPT(portfolio->benchmark, 60)
                                                      : "the equally weighted universe");
    g_string_append_c(reason, '.');
    return own > 0;
}

double judgement_percent(double probability)
{
    return isnan(probability) ? NAN : fmin(floor(probability * 1000) / 10, 99.9);
}
