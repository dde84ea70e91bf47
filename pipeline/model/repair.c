#include "pipeline/model/repair.h"

#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/message.h"
#include "base/text.h"
#include "pipeline/model/brief.h"
#include "pipeline/model/exchange.h"
#include "pipeline/model/fault_text.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"

#define MOST_FINDINGS 20

/* An account is seldom allowed more. Orders that need far more have their size in the wrong unit.
 */
#define HIGHEST_LEVERAGE 50

static const char *const FAULTS[] = {"lookahead", "not_repeatable", "audit", "no_trades", NULL};

/* Code could get round these only by giving up a rule, so they are for the user to mend. */
static bool is_users(const Result *result, const json_t *warning)
{
    double leverage = result->orders ? result->orders->leverage_needed : 0;
    return json_says(warning, "cause", "price_exceeds_cash") ||
           json_says(warning, "cause", "warmup") ||
           (json_says(warning, "cause", "cancelled") && leverage > 1 &&
            leverage <= HIGHEST_LEVERAGE);
}

static void append_findings(GString *fault, const Run *run, GBytes *code)
{
    g_autoptr(json_t) verdict = run_read_json(run, latest_file(run, FILE_VERDICT).path, NULL);
    const json_t *findings = json_object_get(verdict, "findings");
    g_auto(GStrv) lines = g_strsplit(bytes_text(code), "\n", -1);
    for (gsize i = 0; i < MIN(json_array_size(findings), MOST_FINDINGS); i++) {
        const json_t *finding = json_array_get(findings, i);
        json_int_t number = json_get_integer(finding, "line");
        g_string_append_printf(
            fault, "\nline %d: %s\n  %d | %s", (int)number, json_get_string(finding, "message"),
            (int)number,
            EXCERPT(number >= 1 && number <= g_strv_length(lines) ? lines[number - 1] : "", 160));
    }
}

static const char *find_fault_in(const Result *result)
{
    FOR_EACH_ITEM (warning, result->warnings)
        if (g_strv_contains(FAULTS, json_get_string(warning, "kind") ?: "") &&
            !is_users(result, warning))
            return json_get_string(warning, "message");
    return NULL;
}

/* Code that trades on one of several data sets works. */
static char *find_fault_in_results(const Run *run)
{
    g_autofree char *idle = NULL;
    bool has_traded = false;
    for (gsize number = 1; number <= run->backtests->len; number++) {
        g_autoptr(Result) result = run_read_result(run, number, NULL);
        if (!result || (gsize)result->attempt != attempt_count(run))
            continue;
        const char *fault = find_fault_in(result);
        if (fault && result->metrics.trades > 0)
            return g_strdup(fault);
        has_traded |= result->metrics.trades > 0;
        idle = idle ?: g_strdup(fault);
    }
    return has_traded ? NULL : g_steal_pointer(&idle);
}

static char *find_fault(const Run *run, const GError *cause)
{
    if (!cause)
        return find_fault_in_results(run);
    if (g_error_matches(cause, RBI_ERROR, ERROR_REJECTED))
        return g_strdup("the safety check rejected the code");
    return g_error_matches(cause, RBI_ERROR, ERROR_STRATEGY) ? text_clean(cause->message, -1)
                                                             : NULL;
}

char *repair_tell_fault(const Run *run, const char *summary)
{
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_ORIGINAL).path, NULL);
    if (!code)
        return NULL;
    g_autofree char *clean = text_clean(summary, -1),
                    *told = fault_for_model(clean, bytes_text(code));
    GString *fault = g_string_new(told);
    append_findings(fault, run, code);
    return g_string_free(fault, FALSE);
}

/* The number makes each request a new one, even after an answer that changed nothing. */
static bool ask_for_repair(Run *run, const char *summary, GError **error)
{
    g_autoptr(GBytes) code = run_read(run, latest_file(run, FILE_ORIGINAL).path, error);
    g_autoptr(Briefing) told = code ? briefing_new(run, error) : NULL;
    g_autoptr(Exchanges) exchanges = told ? exchanges_new(run, error) : NULL;
    if (!exchanges)
        return false;
    g_autofree char *told_fault = repair_tell_fault(run, summary),
                    *fault =
                        g_strdup_printf("Attempt %zu: %s", attempt_count(run), told_fault ?: "");
    g_autofree char *text = generate_repair(&exchanges->model, told->spec, told->form,
                                            bytes_text(code), fault, &told->brief, error);
    if (!text)
        return false;
    g_autoptr(GBytes) repaired = g_string_free_to_bytes(g_string_new(text));
    return attempt_add_change(run, "repair", code, repaired, error);
}

bool repair_if_needed(Run *run, const GError *cause)
{
    json_int_t done = repair_count(run), allowed = run->repairs;
    if (done >= allowed || attempt_count(run) == 0 || g_str_equal(attempt_origin(run), "edit"))
        return false;
    g_autofree char *fault = find_fault(run, cause);
    if (!fault)
        return false;

    set_text(&run_attempt(run, attempt_count(run))->fault, fault);
    set_text(&run->stage, "repair");
    log_detail("stage", "repair", NULL);
    g_autofree char *first_line = g_strndup(fault, strcspn(fault, "\n"));
    log_step("repair", "%d of %d: %s", (int)done + 1, (int)allowed, first_line);
    g_autoptr(GError) error = NULL;
    if (ask_for_repair(run, fault, &error))
        return true;

    g_autoptr(Warnings) warnings = warnings_new();
    warnings_add(warnings, "repair_failed",
                 "a repair could not be made: %s\nto ask for it again, " RESUME("%s"),
                 error->message, run->id);
    run_add_warnings(run, warnings);
    return false;
}
