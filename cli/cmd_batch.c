#include "base/request_limits.h"
#include "base/text.h"
#include "cli/advance.h"
#include "cli/batch_view.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/review.h"
#include "jobs/batch/batch.h"
#include "jobs/batch/dispatcher.h"

#define DEFAULT_JOBS 4

static char *jobs, *budget;
static gboolean watch;
static volatile sig_atomic_t interruptions;

static const GOptionEntry OPTIONS[] = {
    {"watch", 0, 0, G_OPTION_ARG_NONE, &watch, "Keep reading the file or folder, until Ctrl-C",
     NULL},
    {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs,
     "Sources to work on at once (" G_STRINGIFY(DEFAULT_JOBS) ")", "N"},
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget,
     "Ask the model nothing more once this many tokens are spent", "TOKENS"},
    {NULL},
};

static void count_interruption(int number G_GNUC_UNUSED)
{
    interruptions++;
}

/* Without SA_RESTART, so that Ctrl-C also ends a review's question. */
static void catch_interruptions(void)
{
    const struct sigaction action = {.sa_handler = count_interruption};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool read_numbers(BatchOptions *options, GError **error)
{
    gint64 count = DEFAULT_JOBS;
    options->budget = G_MAXINT64;
    if (!text_to_count(jobs, "--jobs", 1, MOST_JOBS, &count, error) ||
        !text_to_count(budget, "--budget", 0, LARGEST_COUNT, &options->budget, error))
        return false;
    options->jobs = (int)count;
    return true;
}

static Setup *read_setup(GError **error)
{
    bool approves = false;
    int repairs = -1;
    g_autoptr(json_t) request = flags_request(error);
    return request && advance_read_flags(&approves, &repairs, error)
               ? setup_new(request, approves, repairs, error)
               : NULL;
}

/* Returns whether any was approved. Those that are skipped go into `passed`. */
static bool review_round(Batch *batch, json_t *passed, Turn *turn)
{
    g_autoptr(json_t) ids = batch_list_waiting(batch);
    for (gsize i = json_array_size(ids); i-- > 0;)
        if (json_array_has(passed, json_array_get(ids, i)))
            json_array_remove(ids, i);

    const Approver approver = {.method = "review", .decide = review_ask_in_turn, .user = turn};
    bool has_approved = false;
    turn->count = json_array_size(ids);
    for (turn->number = 1; turn->number <= turn->count && !turn->has_quit && !interruptions;
         turn->number++) {
        json_t *id = json_array_get(ids, turn->number - 1);
        if (batch_decide(batch, json_string_value(id), &approver) == DECISION_APPROVED)
            has_approved = true;
        else
            json_array_append(passed, id);
    }
    return has_approved;
}

static int batch_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments,
                      FLAGS(OPTIONS, flags_of(LANGUAGE_SETTINGS), flags_of(APPROVE_SETTINGS),
                            flags_of(REPAIR_SETTINGS), BACKTEST_FLAGS),
                      1, 1, error);
    if (!words)
        return ERROR_INPUT;
    BatchOptions options = {words[0], flag_text(LANGUAGE_SETTINGS, "language"), watch,
                            .interruptions = &interruptions};
    g_autoptr(Setup) setup = read_numbers(&options, error) ? read_setup(error) : NULL;
    g_autoptr(Batch) batch = setup ? batch_open(&options, setup, error) : NULL;
    if (!batch)
        return ERROR_INPUT;

    /* Approved code may need a repair, and that another review. */
    catch_interruptions();
    g_autoptr(json_t) passed = json_array();
    Turn turn = {0};
    while (batch_work(batch) && review_is_possible() && review_round(batch, passed, &turn))
        continue;
    g_autoptr(json_t) report = batch_conclude(batch);
    return print_batch(report);
}

const Command cmd_batch = {
    .name = "batch",
    .rank = 45,
    .usage = "FILE|DIR [OPTION...]",
    .summary = "Test many papers, videos, ideas or scripts, and rank them",
    .details =
        "FILE has one idea, link or path on each line; a .py or .ipynb is code.\n"
        "DIR holds PDFs, texts, captions or scripts. What is done already is skipped, so\n"
        "after any interruption, give the same command again. Without --approve, it shows\n"
        "each strategy's code on a terminal, or leaves it for rbi review. Verdicts allow for\n"
        "every strategy that any batch has tested on the same bars. Examples:\n"
        "  rbi batch ideas.txt --data prices.csv --budget 500000\n"
        "  rbi batch papers/ --watch --approve\n",
    .main = batch_main,
};
