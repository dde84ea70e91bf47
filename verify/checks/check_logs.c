/* No log is written in rbi, but a user may run the script itself, or export it. */
#include "verify/checks/check.h"
#include "verify/checks/places.h"

static bool logs_to_plain_file(const Script *script, const Restricted *use)
{
    const Node *call = node_call(use->node);
    if (!call || !words_contain("logging.FileHandler logging.basicConfig", use->name))
        return true;
    return place_is_plain(script, use->node, PLACE_FILE);
}

void check_logs(const Script *script, Verdict *verdict)
{
    for (guint i = 0; i < script->restricted->len; i++) {
        const Restricted *use = &g_array_index(script->restricted, Restricted, i);
        if (!logs_to_plain_file(script, use))
            verdict_add(verdict, RULE_IO, use->start,
                        "`%.100s` could replace any file if you run the script yourself. Give it a "
                        "plain name such as 'strategy.log'.",
                        use->name);
    }
}
