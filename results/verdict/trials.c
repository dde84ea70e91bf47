/* What a verdict counted as trials. */
#include "results/verdict/rules.h"

void judgement_state_trials(const json_t *subject, GString *reason)
{
    const json_t *counted = json_object_get(subject, "trials_counted");
    int trials = (int)json_get_integer(subject, "trials"),
        here = (int)json_get_integer(counted, "here"),
        runs = (int)json_get_integer(counted, "runs"),
        elsewhere = (int)json_get_integer(counted, "elsewhere");
    if (!counted)
        return;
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
