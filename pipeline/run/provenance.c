#include "pipeline/run/provenance.h"

#include "pipeline/run/approval.h"
#include "pipeline/run/attempt.h"
#include "pipeline/run/files.h"
#include "pipeline/run/schedules.h"

/* The first pattern that fits a file names the stage that wrote it. */
static const struct {
    const char *pattern, *stage;
} WRITERS[] = {
    {"source.*", "source"},
    {FILE_RESPONSE, "source"},
    {FILE_PARENT_CODE, "source"},
    {FILE_TEXT, "ingest"},
    {"model/*-research.*", "research"},
    {"spec.*", "research"},
    {"model/*", "generate"},
    {"attempts/*/" FILE_ORIGINAL, "generate"},
    {"attempts/*/" FILE_EDIT_DIFF, "generate"},
    {"attempts/*/" FILE_APPROVAL, "approve"},
    {"attempts/*/" FILE_OUTPUT, "execute"},
    {"attempts/*", "verify"},
    {"sweeps/*", "sweep"},
    {"schedules/*", "schedule"},
    {"results/*/" FILE_RESULT, "results"},
    {"*", "execute"},
};

static const char *stage_of(const char *name)
{
    gsize row = 0;
    while (!g_pattern_match_simple(WRITERS[row].pattern, name))
        row++;
    return WRITERS[row].stage;
}

static void add_step(json_t *report, const char *stage, const char *item, const char *sha256,
                     const char *state)
{
    json_array_append_new(json_object_get(report, "steps"),
                          json_pack("{s:s, s:o, s:o, s:s}", "stage", stage, "item",
                                    json_clean_string(item), "sha256", json_clean_string(sha256),
                                    "state", state));
    if (!g_str_equal(state, "ok"))
        json_object_set_new(report, "intact", json_false());
}

static void check_snapshot(json_t *report, const Run *run, const char *item, const char *sha256)
{
    g_autoptr(Bars) bars = run_load_bars(run, sha256, NULL);
    add_step(report, "results", item, sha256, bars ? "ok" : "changed");
}

/* A result must come from approved code, and from bars that are still in their snapshot. */
static void check_links(json_t *report, const Run *run, const char *name)
{
    g_autoptr(json_t) stored = run_read_json(run, name, NULL);
    g_autoptr(Result) result = result_read(stored);
    if (!stored)
        return;
    gsize attempt = result->attempt;
    const char *code = result->code_sha256;
    bool is_approved = attempt_is_approved(run, attempt) &&
                       g_strcmp0(code, run_hash(run, attempt_file(attempt, FILE_CODE).path)) == 0;
    g_autofree char *made_by = g_strdup_printf("made by the approved code of attempt %zu", attempt);
    add_step(report, "results", made_by, code, is_approved ? "ok" : "unapproved");

    g_autofree char *made_from = g_strconcat("made from ", result->data, NULL);
    check_snapshot(report, run, made_from, result->data_sha256 ?: "");
    if (result->tested_sha256)
        check_snapshot(report, run, "tested on the script's own bars", result->tested_sha256);
}

static void check_recorded(json_t *report, const Run *run)
{
    FOR_EACH_MEMBER (name, hash, run->files) {
        g_autoptr(GBytes) bytes = run_read(run, name, NULL);
        const char *state = bytes ? "ok" : run_has(run, name) ? "changed" : "missing";
        add_step(report, stage_of(name), name, json_string_value(hash), state);
        if (g_str_equal(stage_of(name), "results"))
            check_links(report, run, name);
    }
}

static void check_working_copy(json_t *report, const Run *run)
{
    const char *expected = run_hash(run, latest_file(run, FILE_CODE).path);
    if (expected && attempt_working_copy_differs(run, expected))
        add_step(report, "verify", FILE_WORKING_COPY, expected, "changed");
}

static void find_unrecorded(json_t *report, const Run *run, const char *folder)
{
    g_autofree char *path = g_build_filename(run->dir, folder, NULL);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
        g_autofree char *name = g_build_filename(folder, entry, NULL);
        g_autofree char *whole = g_build_filename(path, entry, NULL);
        /* A schedule's unlisted files are on their way in or out, and nothing reads them. */
        bool is_own = entry[0] == '.' || g_str_equal(name, FILE_MANIFEST) ||
                      g_str_equal(name, FILE_WORKING_COPY) || scheduled_owns_file(name);
        if (g_file_test(whole, G_FILE_TEST_IS_DIR) && !g_file_test(whole, G_FILE_TEST_IS_SYMLINK))
            find_unrecorded(report, run, name);
        else if (!is_own && !run_hash(run, name))
            add_step(report, stage_of(name), name, NULL, "unrecorded");
    }
}

json_t *provenance_check(const Run *run)
{
    json_t *report = json_pack("{s:b, s:[]}", "intact", true, "steps");
    check_recorded(report, run);
    check_working_copy(report, run);
    find_unrecorded(report, run, "");
    return report;
}
