#include "cli/batch_view.h"

#include <math.h>

#include "base/grades.h"
#include "base/text.h"
#include "cli/claims_view.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "cli/portfolio_view.h"
#include "jobs/batch/item.h"
#include "jobs/batch/report.h"
#include "results/verdict/reasons.h"

#define START "%4s  %-8s  "
#define VERDICT "%-15s"
#define FIGURES " %6s %10s %10s %10s %8s %6s  "
#define CLAIMS "%-9s %9s  "
#define DATA_WIDTH 14
#define NAME_WIDTH 44

static void print_data(const char *spec)
{
    g_autofree char *file = g_path_get_basename(spec), *data = text_excerpt(file, DATA_WIDTH);
    output_text("%s%*s  ", data, DATA_WIDTH - (int)g_utf8_strlen(data, -1), "");
}

/* Whatever is not the source's own strategy has a mark, and the reason below the table. */
static bool departs(const Result *result)
{
    return result->fit && result->fit->departures->len > 0;
}

static void print_row(const json_t *row, bool names_data, bool has_claims)
{
    g_autoptr(Result) result = result_read(row);
    const Metrics *metrics = &result->metrics;
    g_autofree char *grade = g_strdelimit(
        g_strconcat(json_get_string(row, "grade"), departs(result) ? "!" : "", NULL), "_", ' ');
    output_text(START, figure(FIGURE_COUNT, json_get_number(row, "rank")).text,
                json_get_string(row, "run"));
    output_styled(json_says(row, "grade", GRADE_WORTH_WATCHING) ? STYLE_GOOD
                  : json_says(row, "grade", GRADE_INVALID)      ? STYLE_BAD
                                                                : STYLE_DIM,
                  VERDICT, grade);
    output_text(FIGURES, figure(FIGURE_DECIMAL, metrics->sharpe_standard).text,
                figure(FIGURE_PERCENT, judgement_percent(json_get_number(row, "confidence"))).text,
                figure(FIGURE_CHANGE, metrics->return_pct).text,
                figure(FIGURE_CHANGE, metrics->buy_hold_return_pct).text,
                figure(FIGURE_PERCENT, metrics->max_drawdown_pct).text,
                figure(FIGURE_COUNT, metrics->trades).text);
    const Metrics *since = result->replication ? result->replication->since_published : NULL;
    if (has_claims)
        output_text(CLAIMS, replication_in_brief(result->replication).text,
                    figure(FIGURE_CHANGE, since ? since->cagr_pct : NAN).text);
    if (names_data)
        print_data(json_get_string(row, "data"));
    output_text("%s\n", SHORT(name_shorten(json_get_string(row, "source"), NAME_WIDTH)));
}

static void print_trials(const json_t *rows)
{
    double fewest = INFINITY, most = 0;
    FOR_EACH_ITEM (row, rows) {
        fewest = fmin(fewest, json_get_number(row, "trials"));
        most = fmax(most, json_get_number(row, "trials"));
    }
    if (most <= 1)
        return;
    output_styled(STYLE_DIM,
                  "\nVerdicts and confidence allow for the %s%s%s trials so far, in all runs.\n",
                  fewest < most ? figure(FIGURE_COUNT, fewest).text : "",
                  fewest < most ? " to " : "", figure(FIGURE_COUNT, most).text);
}

static bool has_portfolio(const json_t *report)
{
    FOR_EACH_ITEM (run, json_object_get(report, "runs"))
        FOR_EACH_ITEM (result, json_object_get(run, "results"))
            if (json_is_object(json_object_get(result, "portfolio")))
                return true;
    return false;
}

static void print_terms(const json_t *rows)
{
    FOR_EACH_ITEM (row, rows) {
        g_autoptr(Result) result = result_read(row);
        if (!departs(result) && json_array_size(result->fit ? result->fit->assumed : NULL) == 0)
            continue;
        output_styled(STYLE_BOLD, "\n%sRun %s\n", departs(result) ? "! " : "",
                      json_get_string(row, "run"));
        print_departures(result->fit);
        print_fit(&(Fit){.assumed = result->fit->assumed});
    }
}

static void print_ranking(const json_t *report)
{
    const json_t *rows = json_object_get(report, "ranking"), *first = json_array_get(rows, 0);
    if (!first)
        return;
    bool names_data = false, has_claims = false;
    FOR_EACH_ITEM (row, rows) {
        names_data |=
            !json_equal(json_object_get(first, "data"), json_object_get(row, "data")) ||
            json_object_get(json_object_get(json_object_get(row, "fit"), "choices"), "data");
        has_claims |= json_object_get(row, "replication") != NULL;
    }
    output_styled(STYLE_BOLD, "\n" START VERDICT FIGURES, "#", "Run", "Verdict", "Sharpe",
                  "Confidence", "Return", name_benchmarks(has_portfolio(report)), "Drawdown",
                  "Trades");
    if (has_claims)
        output_styled(STYLE_BOLD, CLAIMS, "Claims", "Since, yr");
    output_styled(STYLE_BOLD, "%-*sSource\n", names_data ? DATA_WIDTH + 2 : 0,
                  names_data ? "Data" : "");
    FOR_EACH_ITEM (row, rows)
        print_row(row, names_data, has_claims);
    print_trials(rows);
    print_terms(rows);
}

static void print_trouble(const json_t *source)
{
    output_text("  ");
    if (json_get_integer(source, "line"))
        output_text("line %d: ", (int)json_get_integer(source, "line"));
    output_text("%s", SHORT(name_shorten(json_get_string(source, "source"), 2 * NAME_WIDTH)));
    if (json_get_string(source, "run"))
        output_styled(STYLE_DIM, " (run %s)", json_get_string(source, "run"));
    output_text("\n");
    g_auto(GStrv) lines = g_strsplit(json_get_string(source, "message"), "\n", -1);
    for (char **line = lines; *line; line++)
        output_text("      %s\n", *line);
}

static void print_troubles(const json_t *report, State state, const char *title)
{
    FOR_EACH_ITEM (source, json_object_get(report, "sources")) {
        if (!json_get_string(source, "message") ||
            !g_str_equal(json_get_string(source, "status"), state_name(state)))
            continue;
        if (title)
            output_styled(STYLE_BOLD, "\n%s\n", g_steal_pointer(&title));
        print_trouble(source);
    }
}

static json_int_t count_flag(const json_t *report, const char *flag)
{
    json_int_t count = 0;
    FOR_EACH_ITEM (source, json_object_get(report, "sources"))
        count += json_get_flag(source, flag);
    return count;
}

static void print_counts(const json_t *report)
{
    static const struct {
        State state;
        const char *words;
    } PARTS[] = {{STATE_DONE, "tested"},
                 {STATE_WAITING, "to review"},
                 {STATE_DECLINED, "declined"},
                 {STATE_FAILED, "failed"},
                 {STATE_UNFINISHED, "unfinished"}};
    gsize all = json_array_size(json_object_get(report, "sources"));
    output_text("\n%zu source%s", all, all == 1 ? "" : "s");
    const char *joint = ":";
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++)
        if (report_count(report, PARTS[i].state) > 0) {
            output_text("%s %d %s", joint, (int)report_count(report, PARTS[i].state),
                        PARTS[i].words);
            joint = ",";
        }
    output_text(".");
    if (count_flag(report, "skipped") > 0)
        output_text(" Skipped, as done earlier: %d.", (int)count_flag(report, "skipped"));
    if (count_flag(report, "reused_code") > 0)
        output_text(" Earlier code reused: %d.", (int)count_flag(report, "reused_code"));
    const json_t *tokens = json_object_get(report, "tokens");
    if (tokens)
        output_text(" Tokens spent: %s.",
                    figure(FIGURE_COUNT, json_get_number(tokens, "spent")).text);
    output_text("\n");
}

static void print_next_steps(const json_t *report)
{
    const json_t *best = json_array_get(json_object_get(report, "ranking"), 0);
    const char *id = json_get_string(best, "run");
    bool is_whole = !report_count(report, STATE_WAITING) && !report_count(report, STATE_UNFINISHED);
    if (json_says(best, "grade", GRADE_WORTH_WATCHING))
        output_text("Read the best with: rbi show %s\n"
                    "Then try it on data that it has not seen: rbi rerun %s --%s SPEC\n",
                    id, id, has_portfolio(report) ? "universe" : "data");
    else if (json_get_integer(best, "rank"))
        output_text("None %sis worth watching. See why the first is not with: rbi show %s\n",
                    is_whole ? "" : "so far ", id);
    if (report_count(report, STATE_WAITING) > 0)
        output_text("Review the waiting code on a terminal with: rbi review\n"
                    "To run it unread, give the batch --approve.\n");
    if (report_count(report, STATE_UNFINISHED) > 0 && !json_object_get(report, "error"))
        output_text("Run the batch again to continue with what is unfinished.\n");
}

int print_batch(const json_t *report)
{
    if (output_is_json()) {
        output_json(report);
    } else {
        print_ranking(report);
        print_troubles(report, STATE_FAILED, "Failed");
        print_troubles(report, STATE_UNFINISHED, "To be tried again");
    }
    print_counts(report);
    print_next_steps(report);
    const char *message = json_get_string(json_object_get(report, "error"), "message");
    if (message)
        output_message(STYLE_BAD, "rbi:", message);
    return report_exit_status(report);
}
