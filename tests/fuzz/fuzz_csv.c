/* A price file, after a line of options such as "--decimal comma --from 2024". */
#include "tests/fuzz/fuzz.h"

#include <math.h>

#include "market/data/assemble.h"
#include "market/options.h"

static json_t *read_options(const char *line)
{
    json_t *options = json_object();
    g_auto(GStrv) flags = g_strsplit(line, "--", -1);
    for (char **flag = flags; *flag; flag++) {
        g_auto(GStrv) halves = g_strsplit(g_strstrip(*flag), " ", 2);
        if (halves[0] && halves[1])
            json_object_set_new(options, halves[0], json_string(halves[1]));
    }
    return options;
}

static void require_possible(const Bars *bars, const json_t *options)
{
    g_autoptr(MarketOptions) parsed = market_options_parse(options, NULL);
    require(bars->count >= 2);
    require(bars->time[0] >= parsed->from && bars->time[bars->count - 1] < parsed->until);
    for (gsize i = 0; i < bars->count; i++) {
        for (Column column = 0; column < COLUMN_VOLUME; column++)
            require(isfinite(bars->columns[column][i]));
        require(bars->columns[COLUMN_HIGH][i] >= bars->columns[COLUMN_LOW][i]);
        require(!(bars->columns[COLUMN_VOLUME][i] < 0) && !isinf(bars->columns[COLUMN_VOLUME][i]));
    }
    /* pandas gives two columns for a name that stands twice. */
    for (guint i = 0; i < bars->column_count; i++) {
        require_clean(bars->names[i]);
        require(!g_strv_contains((const char *const *)bars->names + i + 1, bars->names[i]));
    }
}

/* "--as universe" reads every symbol, and "--as series" lays the file on its own bars. */
static json_t *sources_for(const char *use, const char *path)
{
    if (g_strcmp0(use, "universe") == 0)
        return json_pack("{s:[s]}", "universe", path);
    return use ? json_pack("{s:[s+]}", "with", "X=", path) : NULL;
}

FUZZ(csv)
{
    g_autoptr(GBytes) file = NULL;
    g_autofree char *line = input_split(input, &file);
    g_autoptr(json_t) options = read_options(line);
    g_auto(Fd) fd = fd_sealed((const void *[]){bytes_text(file)}, 1, g_bytes_get_size(file));
    require(fd >= 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);

    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) sources = sources_for(json_get_string(options, "as"), path);
    Wanted wanted = {path, sources, options, .manner = {.is_for_backtest = true}};
    g_autoptr(Bars) bars = assemble(&wanted, NULL, warnings, &error);
    require_explained(bars, error);
    require_warnings(warnings);
    if (!bars)
        return;
    require_bars(bars);
    if (!bars->universe)
        require_possible(bars, options);
}
