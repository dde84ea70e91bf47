#include "tests/fuzz/fuzz.h"

#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "market/bars_format.h"

static Target targets[32];
static gsize target_count;
static char *home;

void target_add(Target target)
{
    require(target_count < G_N_ELEMENTS(targets));
    targets[target_count++] = target;
}

const Target *target_at(gsize index)
{
    return index < target_count ? &targets[index] : NULL;
}

static void remove_home(void)
{
    file_remove_tree(home, NULL);
}

static void check_log(const char *type G_GNUC_UNUSED, const char *label G_GNUC_UNUSED,
                      const char *text)
{
    require_clean(text);
}

static void start(void)
{
    home = g_dir_make_tmp("rbi-fuzz-XXXXXX", NULL);
    require(home && g_setenv("RBI_HOME", home, TRUE) && atexit(remove_home) == 0);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    log_listen(check_log);
}

/* With no room to spare, so that ASan sees a read just past the end. */
static GBytes *copy_with_nul(const void *data, gsize size)
{
    char *copy = g_malloc(size + 1);
    *(char *)mempcpy(copy, size ? data : "", size) = '\0';
    return g_bytes_new_take(copy, size);
}

void target_run(const Target *target, const void *data, gsize size)
{
    if (!home)
        start();
    g_autoptr(GBytes) input = copy_with_nul(data, size);
    target->run(input);
}

/* libFuzzer's entry. Each of its programs holds one target. */
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    target_run(target_at(0), data, size);
    return 0;
}

char *input_split(GBytes *input, GBytes **rest)
{
    const char *text = bytes_text(input);
    gsize size = g_bytes_get_size(input), length = strcspn(text, "\n");
    gsize start = MIN(length + 1, size);
    *rest = copy_with_nul(text + start, size - start);
    return g_strndup(text, length);
}

gsize input_piece(GBytes *input, gsize offset)
{
    gsize size = g_bytes_get_size(input);
    return MIN(1 + ((guchar)bytes_text(input)[offset] + size) % 32, size - offset);
}

void invariant_broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition);
    abort();
}

void require_explained(bool succeeded, const GError *error)
{
    require(succeeded == !error);
    const char *newline = error ? strchr(error->message, '\n') : NULL;
    if (error && !(newline && newline > error->message && newline[1]))
        invariant_broken(error->message, __FILE__, __LINE__);
}

void require_clean(const char *text)
{
    require(text);
    g_autofree char *clean = text_clean(text, -1);
    require(g_str_equal(text, clean));
}

void require_warnings(const Warnings *warnings)
{
    for (gsize i = 0; i < json_array_size(warnings); i++) {
        require_clean(json_get_string(json_array_get(warnings, i), "kind"));
        require_clean(json_get_string(json_array_get(warnings, i), "message"));
    }
}

void require_bars(const Bars *bars)
{
    for (gsize i = 1; i < bars->count; i++)
        require(bars->time[i - 1] < bars->time[i]);
    g_autoptr(GBytes) snapshot = bars_encode(bars);
    g_autoptr(Bars) decoded = bars_decode(snapshot, "the snapshot", NULL);
    require(decoded && decoded->count == bars->count);
    g_autoptr(GBytes) again = bars_encode(decoded);
    require(g_bytes_equal(snapshot, again));
}
