#include "web/report_content.h"

#include "base/file.h"
#include "base/text.h"
#include "pipeline/backtest/sweeps.h"
#include "pipeline/export/export.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/provenance.h"
#include "results/verdict/judgement.h"
#include "store/ranking.h"
#include "web/report_series.h"

/* The shown result always has its charts. Others have theirs while they add up to no more bars
 * than this, so that a run which is repeated daily does not make a page without end. */
#define MOST_OTHER_BARS 150000

static void add_text(json_t *to, const char *key, const Run *run, const char *name)
{
    g_autoptr(GBytes) bytes = run_read(run, name, NULL);
    if (bytes)
        json_object_set_new(to, key, json_clean_string(bytes_text(bytes)));
}

static void set_numbered(json_t *object, json_int_t number, json_t *value)
{
    g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, number);
    json_object_set_new(object, key, value);
}

static json_t *read_attempts(const Run *run)
{
    json_t *attempts = json_object();
    for (gsize i = 0; i < attempt_count(run); i++) {
        json_t *attempt = attempt_to_json(run_attempt(run, i + 1));
        add_text(attempt, "code", run, attempt_file(i + 1, FILE_CODE).path);
        add_text(attempt, "adapt_diff", run, attempt_file(i + 1, FILE_ADAPT_DIFF).path);
        add_text(attempt, "edit_diff", run, attempt_file(i + 1, FILE_EDIT_DIFF).path);
        set_numbered(attempts, (json_int_t)i + 1, attempt);
    }
    return attempts;
}

static bool is_last_of_schedule(const json_t *document, const json_t *result)
{
    FOR_EACH_ITEM (schedule, json_object_get(document, "schedules"))
        if (json_equal(json_object_get(schedule, "last_result"), json_object_get(result, "number")))
            return true;
    return false;
}

/* A schedule's last result has all the bars of its earlier ones, so the page does without those. */
static void drop_superseded(const json_t *document, const json_t *shown)
{
    json_t *results = json_object_get(document, "results");
    for (gsize i = json_array_size(results); i-- > 0;) {
        const json_t *result = json_array_get(results, i);
        if (result != shown && result_is_scheduled(result) &&
            !is_last_of_schedule(document, result))
            json_array_remove(results, i);
    }
}

static json_t *read_series(const Run *run, const json_t *results, const json_t *shown)
{
    json_t *series = json_object();
    json_int_t room = MOST_OTHER_BARS;
    for (gsize i = json_array_size(results); i-- > 0;) {
        g_autoptr(Result) result = result_read(json_array_get(results, i));
        gint64 bars = result->as_read == shown ? 0 : result->bars;
        if (bars > room)
            continue;
        room -= bars;
        set_numbered(series, result->number, report_series(run, result));
    }
    return series;
}

static void add_deflated(const Sharpe *sharpe, gint64 trials)
{
    json_object_set_new(sharpe->as_read, "deflated",
                        json_number_or_null(sharpe_deflated(sharpe, (double)trials)));
}

/* The page's tests of luck must agree with the verdict, which allows for every trial. A result of
 * the first release had the same thresholds, and does not name them. */
static void prepare_luck(const json_t *results)
{
    for (gsize i = 0; i < json_array_size(results); i++) {
        g_autoptr(Result) result = result_read(json_array_get(results, i));
        add_deflated(&result->luck.sharpe, result->trials);
        add_deflated(&result->luck.beyond_market, result->trials);
        if (!result->thresholds)
            judgement_add_thresholds(result);
        json_object_set_new(result->as_read, "thresholds", thresholds_to_json(result->thresholds));
    }
}

/* Returns a copy in which no string can reorder what is read, or holds a secret. */
static json_t *cleaned(json_t *value)
{
    if (json_is_string(value))
        return json_clean_string(json_string_value(value));
    json_t *copy = json_is_object(value) ? json_object() : json_copy(value);
    FOR_EACH_ITEM (member, value)
        json_array_set_new(copy, member_index, cleaned(member));
    FOR_EACH_MEMBER (key, member, value) {
        g_autofree char *name = text_clean(key, -1);
        json_object_set_new(copy, name, cleaned(member));
    }
    return copy;
}

json_t *report_content(const Run *run, const char *number, GError **error)
{
    g_autoptr(json_t) document = run_document(run);
    const json_t *results = json_object_get(document, "results");
    g_autoptr(Result) chosen =
        results || number ? export_choose_result(document, number, error) : NULL;
    const json_t *shown = chosen ? chosen->as_read : NULL;
    if ((results || number) && !chosen)
        return NULL;
    json_object_del(document, "dir"); /* a report is passed on, and this is of use only here */
    drop_superseded(document, shown);
    prepare_luck(results);

    g_autoptr(json_t) texts =
        json_pack("{s:O, s:O*, s:o, s:o*, s:o}", "run", document, "shown",
                  json_object_get(shown, "number"), "attempts", read_attempts(run), "spec",
                  run_read_json(run, FILE_SPEC_FORM, NULL), "provenance", provenance_check(run));
    add_text(texts, "spec_text", run, FILE_SPEC);
    json_object_set_new(texts, "sweeps", sweeps_of(run));
    json_t *content = cleaned(texts);
    json_object_set_new(content, "series", read_series(run, results, shown));
    return content;
}
