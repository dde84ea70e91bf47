#include "pipeline/run/attempt.h"

#include "base/diff.h"
#include "base/file.h"
#include "base/log.h"
#include "pipeline/run/code.h"
#include "pipeline/run/files.h"

bool attempt_working_copy_differs(const Run *run, const char *sha256)
{
    g_autofree char *path = g_build_filename(run->dir, FILE_WORKING_COPY, NULL);
    g_autoptr(GBytes) copy = code_file_read(path, NULL);
    g_autofree char *hash = sha256_of(copy);
    return hash && g_strcmp0(hash, sha256) != 0;
}

bool attempt_write_working_copy(const Run *run, GBytes *code, GError **error)
{
    g_autofree char *path = g_build_filename(run->dir, FILE_WORKING_COPY, NULL);
    g_autoptr(GBytes) present = code_file_read(path, NULL);
    return (present && g_bytes_equal(present, code)) ||
           file_write(path, bytes_text(code), g_bytes_get_size(code), error);
}

bool attempt_write_diff(Run *run, const char *name, GBytes *old, GBytes *new, GError **error)
{
    g_autofree char *diff = diff_unified("before", bytes_text(old), "after", bytes_text(new));
    return run_write_text(run, name, diff, error);
}

/* The attempt exists once the manifest counts it. An old working copy would then pass for an edit,
 * so it goes first, unless it is the new code. */
bool attempt_add(Run *run, const char *origin, GBytes *code, GError **error)
{
    g_autofree char *copy = g_build_filename(run->dir, FILE_WORKING_COPY, NULL);
    if (!run_write(run, attempt_file(attempt_count(run) + 1, FILE_ORIGINAL).path, code, error) ||
        !(g_str_equal(origin, "edit") ? attempt_write_working_copy(run, code, error)
                                      : file_remove_tree(copy, error)))
        return false;
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){g_strdup(origin), .created = run_time_text()};
    g_ptr_array_add(run->attempts, attempt);
    return run_save(run, error);
}

bool attempt_add_change(Run *run, const char *origin, GBytes *old, GBytes *code, GError **error)
{
    Name diff = attempt_file(attempt_count(run) + 1, FILE_EDIT_DIFF);
    return (!old || attempt_write_diff(run, diff.path, old, code, error)) &&
           attempt_add(run, origin, code, error);
}

static const char *origin_of(const Run *run, gsize number)
{
    return run_attempt(run, number) ? run_attempt(run, number)->origin ?: "" : "";
}

const char *attempt_origin(const Run *run)
{
    return origin_of(run, attempt_count(run));
}

static bool is_recorded_as(const Run *run, GBytes *bytes, const char *file)
{
    g_autofree char *hash = sha256_of(bytes);
    return g_strcmp0(hash, run_hash(run, latest_file(run, file).path)) == 0;
}

/* Returns the recorded code, from whichever copy is still intact, and sets `*edited` to a copy
 * that is not. The working copy is the one meant for editing, so it wins. */
static GBytes *compare_copies(const Run *run, GBytes **edited)
{
    Name record = latest_file(run, FILE_CODE);
    const char *const copies[] = {FILE_WORKING_COPY, record.path};
    GBytes *intact = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(copies); i++) {
        g_autofree char *path = g_build_filename(run->dir, copies[i], NULL);
        g_autoptr(GBytes) bytes = code_file_read(path, NULL);
        bool is_code = bytes && is_recorded_as(run, bytes, FILE_CODE);
        if (is_code && !intact)
            intact = g_steal_pointer(&bytes);
        else if (bytes && !is_code && !*edited && !is_recorded_as(run, bytes, FILE_ORIGINAL))
            *edited = g_steal_pointer(&bytes);
    }
    return intact;
}

bool attempt_adopt_edit(Run *run, GError **error)
{
    g_autoptr(GBytes) edited = NULL;
    g_autoptr(GBytes) intact = compare_copies(run, &edited);
    if (!edited)
        return true;
    g_autoptr(GBytes) code = code_from_file(edited, "the edited " FILE_WORKING_COPY, error);
    if (!code)
        return false;
    if (intact && g_bytes_equal(code, intact))
        return true; /* only its line ends changed */

    log_step("verify", "the code was edited, so it needs the safety check and a new approval");
    return attempt_add_change(run, "edit", intact, code, error);
}

gint64 repair_count(const Run *run)
{
    gint64 count = 0;
    for (gsize number = 1; number < attempt_count(run); number++)
        count += repair_followed(run, number);
    return count;
}

void repair_close(Run *run)
{
    run->repairs = MIN(repair_count(run), run->repairs);
}

bool repair_followed(const Run *run, gsize attempt)
{
    return g_str_equal(origin_of(run, attempt + 1), "repair");
}

static gsize attempt_of_result(const Run *run, gsize number)
{
    bool has_result = run_plan(run, number) && run_hash(run, result_file(number, FILE_RESULT).path);
    return has_result ? run_plan(run, number)->attempt : 0;
}

bool repair_has_replaced(const Run *run, gsize result_number)
{
    gsize attempt = attempt_of_result(run, result_number);
    if (!repair_followed(run, attempt))
        return false;
    for (gsize later = result_number + 1; later <= run->backtests->len; later++)
        if (attempt_of_result(run, later) > attempt)
            return true;
    return false;
}
