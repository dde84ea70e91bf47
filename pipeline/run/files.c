#include "pipeline/run/files.h"

#include "market/bars_format.h"
#include "market/snapshot.h"

static Name numbered(const char *folder, gsize number, const char *file)
{
    Name name;
    g_snprintf(name.path, sizeof name.path, "%s/%zu/%s", folder, number, file);
    return name;
}

Name attempt_file(gsize number, const char *file)
{
    return numbered("attempts", number, file);
}

Name result_file(gsize number, const char *file)
{
    return numbered("results", number, file);
}

Name latest_file(const Run *run, const char *file)
{
    return attempt_file(attempt_count(run), file);
}

Name bars_file(const char *sha256)
{
    Name name;
    g_snprintf(name.path, sizeof name.path, "schedules/bars/%s.bars", sha256);
    return name;
}

Bars *run_load_bars(const Run *run, const char *sha256, GError **error)
{
    Name name = bars_file(sha256);
    if (!run_hash(run, name.path))
        return snapshot_load(sha256, error);
    g_autoptr(GBytes) bytes = run_read(run, name.path, error);
    return bytes ? bars_decode(bytes, name.path, error) : NULL;
}

Result *run_read_result(const Run *run, gsize number, GError **error)
{
    g_autoptr(json_t) stored = run_read_json(run, result_file(number, FILE_RESULT).path, error);
    return stored ? result_read(stored) : NULL;
}

bool run_write_result(Run *run, gsize number, const Result *result, GError **error)
{
    g_autoptr(json_t) stored = result_to_json(result);
    return run_write_json(run, result_file(number, FILE_RESULT).path, stored, error);
}
