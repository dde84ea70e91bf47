#include "execute/harness/python.h"

#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/fork_server.h"

#define MOUNTS "python.mounts"

#define IMPORT_LINE "^[ \\t]*(import|from) [^#\\n]{0,200}?\\b"

/* Worth importing before the fork, if one of the code's import lines matches. */
static const struct {
    const char *pattern, *module;
} SLOW_IMPORTS[] = {
    {IMPORT_LINE "talib", "talib"},
    {IMPORT_LINE "pandas_ta", "pandas_ta_classic"},
    {IMPORT_LINE "scipy\\b[^#\\n]{0,200}\\bsignal", "scipy.signal"},
    {IMPORT_LINE "scipy\\b[^#\\n]{0,200}\\bstats", "scipy.stats"},
    {IMPORT_LINE "sklearn", "sklearn.ensemble"}, /* which imports most of the rest */
    {IMPORT_LINE "sklearn", "sklearn.pipeline"},
    {IMPORT_LINE "sklearn\\b[^#\\n]{0,200}\\b(cluster|mixture)", "sklearn.mixture"},
    {IMPORT_LINE "statsmodels", "statsmodels.api"},
    {IMPORT_LINE "exchange_calendars", "exchange_calendars"},
    {IMPORT_LINE "pandas_market_calendars", "pandas_market_calendars"},
};

typedef struct {
    ForkServer *server;
    guint imports; /* a bit for each of SLOW_IMPORTS */
    double tmp_size;
} Fitted;

/* A lane's first sandbox is the one in use. It keeps a few more, since a worker's jobs come from
 * many strategies in turn, and a start costs as much as thirty light backtests. */
#define KEPT_IN_A_LANE 4
static Fitted lanes[MOST_LANES][KEPT_IN_A_LANE];

static GRegex *import_lines[G_N_ELEMENTS(SLOW_IMPORTS)];

static void *set_up(void *unused G_GNUC_UNUSED)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SLOW_IMPORTS); i++)
        import_lines[i] =
            g_regex_new(SLOW_IMPORTS[i].pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    atexit(python_stop);
    return NULL;
}

static guint imports_of(const char *code)
{
    guint imports = 0;
    for (gsize i = 0; code && i < G_N_ELEMENTS(SLOW_IMPORTS); i++)
        imports |= (guint)g_regex_match(import_lines[i], code, 0, NULL) << i;
    return imports;
}

static ForkServer *start(guint imports, const Limits *limits, GError **error)
{
    g_auto(GStrv) mounts = sandbox_read_mounts(MOUNTS, error);
    if (!mounts)
        return NULL;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    /* No site packages, no bytecode written, UTF-8 whatever the locale. */
    g_strv_builder_add_many(arguments, mounts[0], "-S", "-B", "-X", "utf8",
                            SANDBOX_LIB "/harness/main.py", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(SLOW_IMPORTS); i++)
        if (imports >> i & 1)
            g_strv_builder_add(arguments, SLOW_IMPORTS[i].module);
    g_auto(GStrv) argv = g_strv_builder_end(arguments);
    SandboxJob program = {
        .argv = (const char *const *)argv,
        /* So that sets iterate in the same order on every run. */
        .environment = (const char *[]){"PYTHONHASHSEED=0", NULL},
        .parts = (const char *[]){"python", "harness", "engine", NULL},
        .mounts = MOUNTS,
        .limits = *limits,
    };
    return fork_server_start(&program, error);
}

/* A child's memory must not depend on what ran before it, so other imports need another parent. */
static bool fits(const Fitted *fitted, const Fitted *wanted)
{
    return fitted->imports == wanted->imports && fitted->tmp_size == wanted->tmp_size;
}

bool python_warm_lane(gsize lane, const char *code, const Limits *limits, GError **error)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, set_up, NULL);

    Fitted wanted = {NULL, imports_of(code), limits->of[LIMIT_TMP_SIZE]}, *kept = lanes[lane];
    gsize at = 0;
    while (at < KEPT_IN_A_LANE - 1 && kept[at].server && !fits(&kept[at], &wanted))
        at++;
    if (kept[at].server && fits(&kept[at], &wanted) && fork_server_is_alive(kept[at].server))
        wanted.server = g_steal_pointer(&kept[at].server);
    g_clear_pointer(&kept[at].server, fork_server_free);
    wanted.server = wanted.server ?: start(wanted.imports, limits, error);
    if (!wanted.server)
        return false;
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = wanted;
    return true;
}

gsize python_count_warm(void)
{
    gsize count = 0;
    while (count < MOST_LANES && lanes[count]->server)
        count++;
    return count;
}

pid_t python_find_child(gsize lane)
{
    return fork_server_find_child(lanes[lane]->server);
}

bool python_submit(gsize lane, const PythonJob *job, GError **error)
{
    char *text = json_dumps(job->description, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_autoptr(GBytes) input = g_bytes_new_take(text, strlen(text));
    SandboxJob sandbox_job = {
        .input = input, .max_result = job->max_result, .limits = *job->limits, .stop = job->stop};
    return python_warm_lane(lane, json_get_string(job->description, "code"), job->limits, error) &&
           fork_server_submit(lanes[lane]->server, &sandbox_job, job->bars, error);
}

SandboxOutcome *python_collect(gsize *lane, GError **error)
{
    ForkServer *in_use[MOST_LANES];
    for (gsize i = 0; i < MOST_LANES; i++)
        in_use[i] = lanes[i]->server;
    *lane = fork_server_wait(in_use, MOST_LANES);
    return fork_server_collect(in_use[*lane], error);
}

SandboxOutcome *python_collect_lane(gsize lane, GError **error)
{
    fork_server_wait(&lanes[lane]->server, 1);
    return fork_server_collect(lanes[lane]->server, error);
}

static void kill_lane(gsize lane)
{
    for (gsize i = 0; i < KEPT_IN_A_LANE; i++)
        if (lanes[lane][i].server)
            fork_server_stop(lanes[lane][i].server);
}

void python_stop_lane(gsize lane)
{
    kill_lane(lane);
    for (gsize i = 0; i < KEPT_IN_A_LANE; i++)
        g_clear_pointer(&lanes[lane][i].server, fork_server_free);
}

void python_stop(void)
{
    for (gsize lane = 0; lane < MOST_LANES; lane++)
        kill_lane(lane);
    for (gsize lane = 0; lane < MOST_LANES; lane++)
        python_stop_lane(lane);
}

SandboxOutcome *python_run_task(const json_t *description, const Limits *limits, GError **error)
{
    return python_submit(0, &(PythonJob){description, -1, MIB, .limits = limits}, error)
               ? python_collect_lane(0, error)
               : NULL;
}

json_t *python_try_layers(GError **error)
{
    Limits limits = limits_default();
    g_autoptr(json_t) job = json_pack("{s:s}", "task", "layers");
    g_autoptr(SandboxOutcome) outcome = python_run_task(job, &limits, error);
    if (!outcome)
        return NULL;
    g_autoptr(json_t) reply = json_from_bytes(outcome->result, "", NULL);
    return json_incref(json_object_get(reply, "layers"))
               ?: error_null(error, ERROR_UNAVAILABLE, "the sandbox's probes did not finish\n%s",
                             bytes_text(outcome->errors));
}

json_t *python_versions(GError **error)
{
    g_autofree char *path = path_in_lib("versions");
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return error_null(error, ERROR_UNAVAILABLE,
                          "the Python runtime is incomplete: cannot read %s\n" REINSTALL, path);

    json_t *versions = json_object();
    g_auto(GStrv) words = g_strsplit_set(g_strchomp(text), " \n", -1);
    for (char **word = words; word[0] && word[1]; word += 2)
        json_object_set_new(versions, word[0], json_string(word[1]));
    return versions;
}
