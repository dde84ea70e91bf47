#include "cli/review.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/claims_view.h"
#include "cli/findings.h"
#include "cli/output.h"

bool review_is_possible(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

static GStrv start_section(const char *title, const char *text)
{
    if (!text)
        return g_new0(char *, 1);
    output_styled(STYLE_BOLD, "\n%s\n", title);
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    return g_strsplit(trimmed, "\n", -1);
}

/* Behind a bar, so that the model's words cannot pass for rbi's own. */
static void show_text(const char *title, const char *text)
{
    g_auto(GStrv) lines = start_section(title, text);
    for (char **line = lines; *line; line++) {
        output_styled(STYLE_DIM, "  | ");
        output_text("%s\n", *line);
    }
}

void review_show_diff(const char *title, const char *diff)
{
    g_auto(GStrv) lines = start_section(title, diff);
    for (char **line = lines; *line; line++) {
        char mark = **line;
        if (line - lines >= 2) /* past the two file names */
            output_styled(mark == '+'   ? STYLE_GOOD
                          : mark == '-' ? STYLE_BAD
                                        : STYLE_DIM,
                          "  %s\n", *line);
    }
}

static void show_code(const json_t *dossier)
{
    g_autofree char *title =
        g_strdup_printf("Code, SHA-256 %s", json_get_string(dossier, "code_sha256"));
    g_auto(GStrv) lines = start_section(title, json_get_string(dossier, "code"));
    int first = 0;
    while (g_strcmp0(lines[first], "#") == 0) /* these only keep a chat answer's line numbers */
        first++;
    for (int i = first; lines[i]; i++) {
        output_styled(STYLE_DIM, "%4d | ", i + 1);
        output_text("%s\n", lines[i]);
    }
}

static void show_capabilities(const json_t *capabilities)
{
    output_styled(STYLE_BOLD, "\nWhat it can do\n");
    FOR_EACH_ITEM (capabilitie, capabilities)
        output_text("  - %s\n", json_string_value(capabilitie) ?: "");
    output_text(
        "  It will run in the sandbox, away from your files, your keys and the network.\n\n");
}

/* The spec above has what was assumed and left out. */
static void show_fits(const json_t *fits)
{
    FOR_EACH_ITEM (item, fits) {
        g_autoptr(Fit) fit = fit_from_json(item);
        set_json(&fit->assumed, NULL);
        set_json(&fit->left_out, NULL);
        if (json_object_size(fit->choices) + fit->departures->len > 0)
            output_styled(STYLE_BOLD, "\nHow it will be tested\n");
        print_fit(fit);
        print_departures(fit);
    }
}

void review_show(const json_t *dossier)
{
    output_to_stderr(true);
    show_text("Rules", json_get_string(dossier, "spec"));
    show_text("The fault that the model was asked to correct", json_get_string(dossier, "fault"));
    review_show_diff("Changes since the last version", json_get_string(dossier, "edit_diff"));
    review_show_diff(ADAPT_TITLE, json_get_string(dossier, "adapt_diff"));
    show_code(dossier);
    show_fits(json_object_get(dossier, "fits"));
    show_capabilities(json_object_get(dossier, "capabilities"));
    print_findings("strategy.py", json_object_get(dossier, "findings"), NULL);
    output_warnings(json_object_get(dossier, "warnings"));
    output_to_stderr(false);
}

/* Returns the first letter of one of `answers`, or 'q' at the end of the input. */
static char ask(const char *prompt, const char *const *answers)
{
    g_autofree char *line = NULL;
    for (size_t size = 0;;) {
        fputs(prompt, stderr);
        if (getline(&line, &size, stdin) < 0) {
            fputc('\n', stderr);
            return 'q';
        }
        g_autofree char *answer = g_ascii_strdown(g_strstrip(line), -1);
        if (g_strv_contains(answers, answer))
            return answer[0];
    }
}

Decision review_ask(const json_t *dossier, void *unused G_GNUC_UNUSED)
{
    review_show(dossier);
    char answer = ask("Run this code? [y/N] ", (const char *[]){"y", "yes", "", "n", "no", NULL});
    return answer == 'y' ? DECISION_APPROVED : answer == 'q' ? DECISION_LATER : DECISION_DECLINED;
}

/* A bare Enter is no answer, so that one pressed twice does not decide on the next run. */
Decision review_ask_in_turn(const json_t *dossier, void *turn_pointer)
{
    static const char *const ANSWERS[] = {"y", "yes", "n", "no", "s", "skip", "q", "quit", NULL};
    Turn *turn = turn_pointer;
    output_to_stderr(true);
    output_styled(STYLE_BOLD, "\n── %zu of %zu, run %s: %s\n", turn->number, turn->count,
                  json_get_string(dossier, "run"), json_get_string(dossier, "title") ?: "");
    review_show(dossier);
    char answer = ask("Run this code? [y]es, [n]o, [s]kip for now, [q]uit: ", ANSWERS);
    turn->has_quit = answer == 'q';
    return answer == 'y' ? DECISION_APPROVED : answer == 'n' ? DECISION_DECLINED : DECISION_LATER;
}
