#include "cli/actions.h"

#include "base/text.h"
#include "cli/output.h"

bool actions_run(const char *command, const Action *actions, GStrv words, GError **error)
{
    const Action *action = actions;
    while (action->name && !g_str_equal(action->name, words[0]))
        action++;
    if (!action->name)
        return error_set(error, ERROR_INPUT, "there is no action \"%s\"\nrbi %s --help lists them",
                         EXCERPT(words[0], 40), command);
    guint count = g_strv_length(words + 1);
    if (count < action->fewest || count > action->most)
        return error_set(error, ERROR_INPUT, "wrong number of arguments\nusage: rbi %s %s %s",
                         command, action->name, action->usage);
    g_autoptr(json_t) document = action->run(words + 1, error);
    if (document && output_is_json())
        output_json(document);
    else if (document)
        action->print(document);
    return document != NULL;
}
