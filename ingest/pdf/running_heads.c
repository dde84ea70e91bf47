#include "ingest/pdf/running_heads.h"

#include <math.h>

/* The share of the page's height, at each end, where they are looked for. */
#define MARGIN 0.17

/* How many rows deep they go, and how many points one may move from page to page. */
#define MOST_ROWS 3
#define DRIFT 4.0

/* A head changes with the chapter and alternates with the side, so only near pages are compared. */
#define NEAR_PAGES 4
#define REPEATS_IF_APART 1
#define REPEATS_IF_CLOSE 3

#define NUMBERED_HEADING "^(table|figure|fig\\.|exhibit|rule|step|example|strategy|setup) ?\\d"

typedef struct {
    Line *line;
    char *words;       /* its text without digits */
    gint64 numbers[2]; /* its first and last, or -1 */
    double place;      /* points from its end of the page */
} Candidate;

static void candidate_clear(void *candidate)
{
    g_free(((Candidate *)candidate)->words);
}

static Candidate describe(Line *line, double place)
{
    Candidate candidate = {line, .numbers = {-1, -1}, .place = place};
    GString *words = g_string_new(NULL);
    for (char *at = line->text; *at;) {
        if (g_ascii_isdigit(*at)) {
            guint64 number = g_ascii_strtoull(at, &at, 10);
            candidate.numbers[1] = (gint64)MIN(number, G_MAXINT);
            if (candidate.numbers[0] < 0)
                candidate.numbers[0] = candidate.numbers[1];
        } else if (*at++ != ' ') {
            g_string_append_c(words, at[-1]);
        }
    }
    candidate.words = g_string_free(words, FALSE);
    return candidate;
}

static double distance_from_edge(const Page *page, const Line *line, bool from_top)
{
    return from_top ? line->box.top : page->height - line->box.bottom;
}

/* The lines of the outermost row at one end of the page, if it lies in the margin. */
static GArray *find_candidates(const Page *page, bool from_top)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    double outermost = MARGIN * page->height;
    for (guint i = 0; i < page->lines->len; i++) {
        const Line *line = page->lines->pdata[i];
        if (line->direction == RUNS_RIGHT)
            outermost = fmin(outermost, distance_from_edge(page, line, from_top));
    }
    for (guint i = 0; i < page->lines->len; i++) {
        Line *line = page->lines->pdata[i];
        double distance = distance_from_edge(page, line, from_top);
        if (line->direction == RUNS_RIGHT && distance < outermost + DRIFT &&
            distance < MARGIN * page->height) {
            Candidate candidate = describe(line, distance);
            g_array_append_val(candidates, candidate);
        }
    }
    return candidates;
}

/* The same text in the same place, but for a number that keeps step with the pages. */
static bool repeats(const Candidate *a, const Candidate *b, int pages_apart)
{
    if (fabs(a->place - b->place) > DRIFT || !g_str_equal(a->words, b->words))
        return false;
    return g_str_equal(a->line->text, b->line->text) ||
           b->numbers[0] - a->numbers[0] == pages_apart ||
           b->numbers[1] - a->numbers[1] == pages_apart;
}

static int count_repeats(const GPtrArray *all, int page, const Candidate *candidate)
{
    int count = 0;
    for (int other = MAX(page - NEAR_PAGES, 0); other <= page + NEAR_PAGES; other++) {
        const GArray *theirs = other < (int)all->len && other != page ? all->pdata[other] : NULL;
        bool is_found = false;
        for (guint i = 0; theirs && i < theirs->len && !is_found; i++)
            is_found = repeats(candidate, &g_array_index(theirs, Candidate, i), other - page);
        count += is_found;
    }
    return count;
}

/* Whether a blank line's worth of space parts the line from the body. Pages can begin alike
 * by chance, as those of a long table do, but then with no such space. */
static bool stands_apart(const Page *page, const Line *line, bool from_top)
{
    double own = distance_from_edge(page, line, from_top), nearest = INFINITY;
    for (guint i = 0; i < page->lines->len; i++) {
        const Line *other = page->lines->pdata[i];
        double distance = distance_from_edge(page, other, from_top);
        if (other->direction == RUNS_RIGHT && distance > own + DRIFT)
            nearest = fmin(nearest, distance);
    }
    return nearest - own > 1.6 * box_height(line->box);
}

/* Headings that count up page by page, and all that a page of few words has to say. */
static bool is_content(const Page *page, const Candidate *candidate)
{
    if (!*candidate->words || page->is_scan)
        return false;
    bool has_more_words = false;
    for (guint i = 0; i < page->lines->len && !has_more_words; i++) {
        const Line *line = page->lines->pdata[i];
        has_more_words = box_shared_height(line->box, candidate->line->box) <= 0 &&
                         g_regex_match_simple("\\pL", line->text, 0, 0);
    }
    return !has_more_words ||
           g_regex_match_simple(NUMBERED_HEADING, candidate->line->text, G_REGEX_CASELESS, 0);
}

static void remove_outermost_row(GPtrArray *pages, bool from_top)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < pages->len; i++)
        g_ptr_array_add(all, find_candidates(pages->pdata[i], from_top));

    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    for (guint page = 0; page < all->len; page++) {
        const GArray *candidates = all->pdata[page];
        for (guint i = 0; i < candidates->len; i++) {
            const Candidate *candidate = &g_array_index(candidates, Candidate, i);
            int needed = stands_apart(pages->pdata[page], candidate->line, from_top)
                             ? REPEATS_IF_APART
                             : REPEATS_IF_CLOSE;
            if (count_repeats(all, (int)page, candidate) >= needed &&
                !is_content(pages->pdata[page], candidate))
                g_hash_table_add(running, candidate->line);
        }
    }
    for (guint page = 0; page < pages->len; page++) {
        GPtrArray *lines = ((Page *)pages->pdata[page])->lines;
        for (guint i = lines->len; i-- > 0;)
            if (g_hash_table_contains(running, lines->pdata[i]))
                g_ptr_array_remove_index(lines, i);
    }
}

void running_heads_remove(GPtrArray *pages)
{
    for (int row = 0; row < MOST_ROWS; row++) {
        remove_outermost_row(pages, true);
        remove_outermost_row(pages, false);
    }
}
