/* Not libgit2, which slows every start and takes many seconds on hostile text. */
#include "base/diff.h"

#include <glib.h>
#include <string.h>

#define CONTEXT 2

/* Past this no common lines are searched for: the diff is still right, only longer. */
#define MOST_CELLS ((gsize)32 * 1024 * 1024)

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *line;
} Step;

/* Each line keeps its newline. Equal lines share one pointer, from `pool`. */
static GPtrArray *split(const char *text, GStringChunk *pool)
{
    GPtrArray *lines = g_ptr_array_new();
    while (*text) {
        gsize length = strcspn(text, "\n");
        length += text[length] == '\n';
        g_autofree char *line = g_strndup(text, length);
        g_ptr_array_add(lines, g_string_chunk_insert_const(pool, line));
        text += length;
    }
    return lines;
}

static void add_step(GArray *steps, char mark, const char *line)
{
    g_array_append_val(steps, ((Step){mark, line}));
}

/* A cell holds the length of the longest common subsequence of what follows it. */
static guint16 *build_table(gpointer *a, gsize n, gpointer *b, gsize m)
{
    if ((n + 1) * (m + 1) > MOST_CELLS)
        return NULL;
    guint16 *table = g_new0(guint16, (n + 1) * (m + 1));
    for (gsize i = n; i-- > 0;)
        for (gsize j = m; j-- > 0;) {
            guint16 *cell = &table[i * (m + 1) + j];
            *cell = a[i] == b[j] ? cell[m + 2] + 1 : MAX(cell[1], cell[m + 1]);
        }
    return table;
}

static GArray *find_steps(const GPtrArray *old, const GPtrArray *new)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    gsize n = old->len, m = new->len;
    g_autofree guint16 *table = build_table(old->pdata, n, new->pdata, m);
    for (gsize i = 0, j = 0; i < n || j < m;) {
        if (i < n && j < m && old->pdata[i] == new->pdata[j]) {
            add_step(steps, ' ', old->pdata[i++]);
            j++;
        } else if (i < n && (j == m || !table ||
                             table[(i + 1) * (m + 1) + j] >= table[i * (m + 1) + j + 1])) {
            add_step(steps, '-', old->pdata[i++]);
        } else {
            add_step(steps, '+', new->pdata[j++]);
        }
    }
    return steps;
}

static gboolean is_shown(const GArray *steps, guint index)
{
    for (guint i = index < CONTEXT ? 0 : index - CONTEXT; i <= index + CONTEXT && i < steps->len;
         i++)
        if (g_array_index(steps, Step, i).mark != ' ')
            return TRUE;
    return FALSE;
}

static void append_hunks(GString *diff, const GArray *steps)
{
    guint old_line = 0, new_line = 0;
    for (guint i = 0; i < steps->len; i++, old_line++, new_line++) {
        g_autoptr(GString) body = g_string_new(NULL);
        guint old_count = 0, new_count = 0;
        for (; i < steps->len && is_shown(steps, i); i++) {
            const Step *step = &g_array_index(steps, Step, i);
            g_string_append_printf(
                body, "%c%s%s", step->mark, step->line,
                g_str_has_suffix(step->line, "\n") ? "" : "\n\\ No newline at end of file\n");
            old_count += step->mark != '+';
            new_count += step->mark != '-';
        }
        if (body->len > 0)
            g_string_append_printf(diff, "@@ -%u,%u +%u,%u @@\n%s", old_line + (old_count > 0),
                                   old_count, new_line + (new_count > 0), new_count, body->str);
        old_line += old_count;
        new_line += new_count;
    }
}

char *diff_unified(const char *old_name, const char *old, const char *new_name, const char *new)
{
    if (g_str_equal(old, new))
        return g_strdup("");
    g_autoptr(GStringChunk) pool = g_string_chunk_new(4096);
    g_autoptr(GPtrArray) old_lines = split(old, pool);
    g_autoptr(GPtrArray) new_lines = split(new, pool);
    g_autoptr(GArray) steps = find_steps(old_lines, new_lines);

    GString *diff = g_string_new(NULL);
    g_string_printf(diff, "--- %s\n+++ %s\n", old_name, new_name);
    append_hunks(diff, steps);
    return g_string_free(diff, FALSE);
}
