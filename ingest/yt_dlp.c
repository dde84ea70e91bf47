#include "ingest/yt_dlp.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/config.h"
#include "base/text.h"
#include "ingest/limits.h"

#define CHECK_INTERVAL_US 20000
#define ERRORS_FILE "errors"

/* A configuration file could add --exec or a browser's cookies without the user thinking of it. */
#define OPTIONS                                                                                    \
    "--ignore-config --no-cache-dir --no-playlist --no-progress --skip-download --write-subs "     \
    "--write-auto-subs --sub-format vtt --output captions"

static void before_exec(void *unused G_GNUC_UNUSED)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* yt-dlp takes patterns. Regions are in capitals, where "en-de" would be a translation. */
static char *to_patterns(const char *languages)
{
    GString *patterns = g_string_new(languages);
    g_string_append_c(patterns, ',');
    g_string_replace(patterns, ",", "(?-i:-[A-Z]\\w+)?,", 0);
    return g_string_free(g_string_truncate(patterns, patterns->len - 1), FALSE);
}

static bool start(const char *program, const char *url, const char *languages, const char *folder,
                  GPid *pid, GError **error)
{
    g_auto(GStrv) options = g_strsplit(OPTIONS, " ", -1);
    g_autofree char *patterns = to_patterns(languages);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add_many(builder, "--sub-langs", patterns, "--", url, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    /* As a variable, because older versions refuse the flag that says the same. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "YTDLP_NO_PLUGINS", "1", TRUE);
    g_autofree char *path = g_build_filename(folder, ERRORS_FILE, NULL);
    g_auto(Fd) errors = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return g_spawn_async_with_fds(folder, arguments, environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                  before_exec, NULL, pid, -1, -1, errors, error);
}

/* Returns whether it ended in time. It is reaped last, so that its ID still names its group. */
static bool wait_then_kill(GPid pid, double seconds)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    siginfo_t ended = {0};
    while (waitid(P_PID, pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid &&
           g_get_monotonic_time() < deadline)
        g_usleep(CHECK_INTERVAL_US);
    kill(-pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return ended.si_pid != 0;
}

/* Returns the path of "captions.LANGUAGE.vtt", or of a regional one, or NULL. */
static char *find_captions(const char *folder, const char *language)
{
    g_autofree char *prefix = g_strconcat("captions.", language, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autofree char *best = NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0 &&
            g_str_has_suffix(name, ".vtt") && (!best || strlen(name) < strlen(best))) {
            g_free(best);
            best = g_strdup(name);
        }
    }
    return best ? g_build_filename(folder, best, NULL) : NULL;
}

static GBytes *explain(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ERRORS_FILE, NULL);
    g_autoptr(GBytes) errors = file_read(path, MIB, NULL);
    g_autofree char *all = g_strchomp(g_strdup(errors ? bytes_text(errors) : ""));
    return error_null(error, ERROR_UNAVAILABLE, "%s",
                      *EXCERPT(strrchr(all, '\n') ?: all, 200)
                          ? EXCERPT(strrchr(all, '\n') ?: all, 200)
                          : "it found no captions in that language");
}

static GBytes *fetch_into(const char *folder, const char *program, const char *url,
                          const char *languages, GError **error)
{
    double seconds = 0;
    GPid pid = 0;
    if (!config_read("RBI_YT_DLP_TIMEOUT", &seconds, error) ||
        !start(program, url, languages, folder, &pid, error))
        return NULL;
    if (!wait_then_kill(pid, seconds))
        return error_null(error, ERROR_UNAVAILABLE,
                          "it did not finish within %g s (RBI_YT_DLP_TIMEOUT)", seconds);
    g_auto(GStrv) wanted = g_strsplit(languages, ",", -1);
    for (char **language = wanted; *language; language++) {
        g_autofree char *path = find_captions(folder, *language);
        if (path)
            return file_read(path, TEXT_LIMIT, error);
    }
    return explain(folder, error);
}

GBytes *yt_dlp_fetch(const char *program, const char *url, const char *languages, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("rbi-captions-XXXXXX", error);
    if (!folder)
        return NULL;
    GBytes *captions = fetch_into(folder, program, url, languages, error);
    file_remove_tree(folder, NULL);
    return captions;
}
