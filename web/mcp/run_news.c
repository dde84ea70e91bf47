#include "web/mcp/run_news.h"

#include <string.h>

#include "jobs/upkeep/home_lock.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/events.h"
#include "web/api/handlers.h"
#include "web/mcp/abridge.h"
#include "web/mcp/ask.h"
#include "web/mcp/work.h"
#include "web/service/service.h"

#define OUTPUT_CHARACTERS 2000

/* The first that matches is taken. */
static const struct {
    const char *status, *stage, *words;
} STEPS[] = {
    {"done", "sweep", "has results, but its sweep failed. The error says why."},
    {"done", NULL,
     "is done. Tell the person the verdict's sentence and reasons, with the figures."},
    {"rejected", "approve", "was declined by the person, and nothing ran. Ask what to change."},
    {"rejected", NULL,
     "was refused by the safety check, and nothing ran. Correct the findings, check the code with "
     "verify_code, and submit it again."},
    {"failed", NULL,
     "has stopped. If the error is in the code, correct that and submit it again. "
     "Otherwise mend the cause, and call resume."},
    {"queued", NULL, "is queued, but not here. If no other assistant is at it, call resume."},
    {NULL, NULL, "is still being worked on. Call get_run to wait for it."},
};

bool run_news_is_to_come(const char *id)
{
    g_autofree char *subject = g_strdup(id);
    Request request = {.subject = subject, .caller.account.name = LOCAL_ACCOUNT};
    RunState state;
    return work_is_under_way(id) || (find_run_state(&request, &state, NULL) && state.has_job);
}

static void ask_for_approval(GString *heading, const char *id)
{
    g_autofree char *url = home_is_locked() ? service_last_url(NULL) : NULL;
    g_string_append(heading, "awaits approval, which only the person can give. Ask them to ");
    if (url)
        g_string_append_printf(heading, "review it at %s/runs/%s or to ", url, id);
    g_string_append_printf(heading,
                           "type `rbi approve %s` in a terminal. Do not do that for them. When "
                           "they have, call get_run.",
                           id);
}

static void say_next_step(GString *heading, const json_t *run, bool is_to_come)
{
    const char *id = json_get_string(run, "run");
    g_string_append_printf(heading, "Run %s ", id);
    if (!is_to_come && json_says(run, "status", "awaiting_approval")) {
        ask_for_approval(heading, id);
        return;
    }
    gsize i = 0;
    while (STEPS[i].status &&
           (is_to_come || !json_says(run, "status", STEPS[i].status) ||
            (STEPS[i].stage && !json_says(json_object_get(run, "error"), "stage", STEPS[i].stage))))
        i++;
    g_string_append(heading, STEPS[i].words);
}

static void add_output(json_t *run, const char *id)
{
    g_autoptr(json_t) review = ask_of_run("reviewRun", id, NULL);
    const char *output = json_get_string(review, "output");
    glong excess = output ? g_utf8_strlen(output, -1) - OUTPUT_CHARACTERS : 0;
    if (output)
        json_object_set_new(run, "output",
                            json_string(g_utf8_offset_to_pointer(output, MAX(excess, 0))));
}

/* Returns the latest line of progress, or NULL. */
static json_t *last_step(const char *id)
{
    json_t *step = NULL;
    for (gint64 offset = 0, before = -1; offset > before;) {
        before = offset;
        g_autoptr(json_t) events = events_read(id, &offset);
        FOR_EACH_ITEM (event, events)
            if (json_says(event, "type", "step") || json_says(event, "type", "progress"))
                set_json(&step, json_incref(json_object_get(event, "text")));
    }
    return step;
}

json_t *run_news(const char *id, json_int_t number, GString *heading, GError **error)
{
    bool is_to_come = run_news_is_to_come(id);
    listing_note_interruptions();
    g_autoptr(json_t) run = ask_of_run("showRun", id, error);
    if (!run)
        return NULL;
    if (is_to_come && !number) { /* earlier results must not pass for the new one */
        say_next_step(heading, run, true);
        return json_pack("{s:s, s:s, s:o*}", "run", id, "status", "running", "progress",
                         last_step(id));
    }
    g_autoptr(json_t) sweeps =
        json_object_get(run, "results") ? ask_of_run("listSweeps", id, NULL) : NULL;
    if (json_says(json_object_get(run, "error"), "stage", "execute"))
        add_output(run, id);
    abridge_run(run, number, json_object_get(sweeps, "sweeps"));
    if (number && !json_object_get(run, "result"))
        return error_null(
            error, ERROR_INPUT,
            "the run has no result %d\nleave \"result\" out, to see those that it has",
            (int)number);
    say_next_step(heading, run, is_to_come);
    return g_steal_pointer(&run);
}
