#include "pipeline/names.h"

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

gsize attempt_count(const Run *run)
{
    return json_array_size(run_get(run, "attempts"));
}

Name bars_file(const char *sha256)
{
    Name name;
    g_snprintf(name.path, sizeof name.path, "schedules/bars/%s.bars", sha256);
    return name;
}
