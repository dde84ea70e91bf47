/* A gutter is an upright strip with running text on both sides. Lines that cross it cut the page
 * into bands, and each band is read left side first. Tables have no running text, and so are
 * read by rows. Arrays of pieces here borrow their lines, and are sorted from the top. */
#include "ingest/pdf/reading_order.h"

#include <math.h>
#include <string.h>

/* Running text is at least this many letters, and this many times as wide as its font is tall. */
#define PROSE_LETTERS 16
#define PROSE_WIDTH 9

#define FEWEST_COLUMN_LINES 2
#define FEWEST_JUSTIFIED_LINES 6
#define SURELY_COLUMNS 12
#define MOST_DEPTH 4

/* Of the region's width. Anything narrower holds the labels of a table. */
#define NARROWEST_COLUMN 0.28

/* In font sizes: a gap in a row that is wider than any between words. */
#define CELL_GAP 1.5

static void order_region(const GPtrArray *pieces, int depth, GPtrArray *ordered);

static int by_height(const void *a, const void *b)
{
    Box first = (*(Line *const *)a)->box, second = (*(Line *const *)b)->box;
    return compare_lengths(first.top + first.bottom, second.top + second.bottom);
}

static int by_left(const void *a, const void *b)
{
    return compare_lengths((*(Line *const *)a)->box.left, (*(Line *const *)b)->box.left);
}

static Line *at(const GPtrArray *pieces, guint index)
{
    return pieces->pdata[index];
}

static GPtrArray *slice(const GPtrArray *pieces, guint from, guint to)
{
    GPtrArray *part = g_ptr_array_new();
    for (guint i = from; i < to; i++)
        g_ptr_array_add(part, at(pieces, i));
    return part;
}

static Box bounds(const GPtrArray *pieces)
{
    Box box = at(pieces, 0)->box;
    for (guint i = 1; i < pieces->len; i++)
        box = box_union(box, at(pieces, i)->box);
    return box;
}

static bool is_prose(const Line *line)
{
    int letters = 0;
    for (const char *c = line->text; *c && letters < PROSE_LETTERS; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        letters += g_unichar_isalpha(character) * (1 + g_unichar_iswide(character));
    }
    return letters >= PROSE_LETTERS && box_width(line->box) >= PROSE_WIDTH * line->size;
}

/* The large first letter of a chapter. */
static bool is_initial(const Line *line, const Line *next)
{
    return g_utf8_strlen(line->text, -1) == 1 && g_unichar_isupper(g_utf8_get_char(line->text)) &&
           line->size > 1.8 * next->size;
}

/* An initial is as tall as several rows, and belongs to the first. */
static void lift_initials(const GPtrArray *pieces)
{
    for (guint i = 0; i < pieces->len; i++) {
        Line *initial = at(pieces, i);
        const Line *first = NULL;
        for (guint j = 0; j < pieces->len && strlen(initial->text) <= 2; j++) {
            const Line *line = at(pieces, j);
            if (is_initial(initial, line) &&
                fabs(line->box.left - initial->box.right) < line->size &&
                box_shared_height(initial->box, line->box) > box_height(line->box) / 2 &&
                (!first || line->box.top < first->box.top))
                first = line;
        }
        if (first)
            initial->box =
                (Box){initial->box.left, first->box.top, initial->box.right, first->box.bottom};
    }
}

static void add_row(GPtrArray *row, Box column, GPtrArray *ordered)
{
    g_ptr_array_sort(row, by_left);
    g_autoptr(GString) text = g_string_new(at(row, 0)->text);
    const Line *widest = at(row, 0);
    bool is_tabular = false;
    for (guint i = 1; i < row->len; i++) {
        const Line *piece = at(row, i);
        is_tabular |= piece->box.left - at(row, i - 1)->box.right > CELL_GAP * piece->size;
        g_string_append_printf(text, "%s%s", is_initial(at(row, i - 1), piece) ? "" : " ",
                               piece->text);
        if (box_width(piece->box) > box_width(widest->box))
            widest = piece;
    }
    Box all = bounds(row);
    Line *line =
        lines_add(ordered, text->str,
                  (Box){all.left, widest->box.top, all.right, widest->box.bottom}, widest->size);
    line->column = column;
    line->is_tabular = is_tabular;
}

/* Returns the index after the row that starts at `from`. Its widest piece sets its height, so that
 * raised and lowered pieces do not chain one row to the next. */
static guint find_row_end(const GPtrArray *pieces, guint from)
{
    Box anchor = at(pieces, from)->box;
    guint end = from + 1;
    for (; end < pieces->len; end++) {
        Box box = at(pieces, end)->box;
        if (box_shared_height(anchor, box) < 0.45 * fmin(box_height(anchor), box_height(box)))
            break;
        if (box_width(box) > box_width(anchor))
            anchor = box;
    }
    return end;
}

static void order_rows(const GPtrArray *pieces, guint from, guint to, GPtrArray *ordered)
{
    g_autoptr(GPtrArray) part = slice(pieces, from, to);
    for (guint start = 0, end; start < part->len; start = end) {
        end = find_row_end(part, start);
        g_autoptr(GPtrArray) row = slice(part, start, end);
        add_row(row, bounds(part), ordered);
    }
}

static bool crosses(const Line *line, double gutter)
{
    return line->box.left < gutter && line->box.right > gutter + line->size;
}

static bool is_left_of(const Line *line, double gutter)
{
    return line->box.left < gutter;
}

/* Counts the lines of running text that have a column beside them, on the weaker side. */
static int score_gutter(const GPtrArray *prose, double gutter)
{
    int score = 0, sides[2] = {0, 0};
    double tops[2] = {0, 0}, bottoms[2] = {0, 0};
    for (guint i = 0; i <= prose->len; i++) {
        const Line *line = i < prose->len ? at(prose, i) : NULL;
        if (line && !crosses(line, gutter)) {
            int side = is_left_of(line, gutter);
            tops[side] = sides[side]++ ? tops[side] : line->box.top;
            bottoms[side] = line->box.bottom;
            continue;
        }
        int weaker = MIN(sides[0], sides[1]);
        if (weaker >= FEWEST_COLUMN_LINES && tops[0] < bottoms[1] && tops[1] < bottoms[0])
            score += weaker;
        sides[0] = sides[1] = 0;
    }
    return score;
}

/* The box of the lines that have the same two edges as `model`, if there are enough of them. */
static bool find_justified_block(const GPtrArray *prose, const Line *model, Box *block)
{
    int count = 0;
    *block = model->box;
    for (guint i = 0; i < prose->len; i++) {
        Box box = at(prose, i)->box;
        if (fabs(box.left - model->box.left) + fabs(box.right - model->box.right) < 1) {
            *block = box_union(*block, box);
            count++;
        }
    }
    return count >= FEWEST_JUSTIFIED_LINES;
}

/* How far the pieces beside `block` reach out from it, to the right or to the left. */
static double measure_reach(const GPtrArray *pieces, Box block, bool to_right)
{
    double reach = 0;
    for (guint i = 0; i < pieces->len; i++) {
        Box box = at(pieces, i)->box;
        if (box_shared_height(box, block) > 0 && box_shared_width(box, block) < 0)
            reach = fmax(reach, to_right ? box.right - block.right : block.left - box.left);
    }
    return reach;
}

/* For a column that has only a table or a chart beside it. The labels of a table can pass for
 * running text, but they are not justified; the numbers of a list reach too little. */
static double find_lone_gutter(const GPtrArray *pieces, const GPtrArray *prose)
{
    for (guint i = 0; i < prose->len; i++) {
        const Line *line = at(prose, i);
        Box block;
        if (strlen(line->text) < 2 * PROSE_LETTERS || !find_justified_block(prose, line, &block))
            continue;
        if (measure_reach(pieces, block, true) > 0.6 * box_width(block))
            return block.right + 0.5 * line->size;
        if (measure_reach(pieces, block, false) > 0.6 * box_width(block))
            return block.left - 0.5 * line->size;
    }
    return NAN;
}

/* A gutter ends where some line of running text starts. Returns NaN if there is none. */
static double find_gutter(const GPtrArray *pieces)
{
    g_autoptr(GPtrArray) prose = g_ptr_array_new();
    for (guint i = 0; i < pieces->len; i++)
        if (is_prose(at(pieces, i)))
            g_ptr_array_add(prose, at(pieces, i));

    Box region = bounds(pieces);
    double best = NAN, narrowest = NARROWEST_COLUMN * box_width(region);
    int best_score = 0;
    for (guint i = 0; i < prose->len; i++) {
        double gutter = at(prose, i)->box.left - 0.5 * at(prose, i)->size;
        if (gutter - region.left < narrowest || region.right - gutter < narrowest)
            continue;
        int score = score_gutter(prose, gutter);
        if (score > best_score || (score == best_score && gutter < best)) {
            best = gutter;
            best_score = score;
        }
    }
    return best_score ? best : find_lone_gutter(pieces, prose);
}

static bool has_gap_above(const GPtrArray *pieces, guint index)
{
    const Line *line = at(pieces, index);
    return line->box.top - at(pieces, index - 1)->box.bottom > 0.8 * line->size;
}

/* A table or a row of authors can span the page although none of its cells crosses the gutter.
 * It shows as rows at one end of the band, without running text, set off by white space. */
static bool is_spread(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    guint left = 0;
    for (guint i = from; i < to; i++)
        left += is_left_of(at(pieces, i), gutter);
    return left >= 2 && to - from - left >= 2;
}

static guint skip_leading_table(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    guint start = from;
    for (guint i = from; i + 1 < to && !is_prose(at(pieces, i)); i++)
        if (has_gap_above(pieces, i + 1) && is_spread(pieces, start, i + 1, gutter))
            start = i + 1;
    return start;
}

static guint skip_trailing_table(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    guint end = to;
    for (guint i = to - 1; i > from && !is_prose(at(pieces, i)); i--)
        if (has_gap_above(pieces, i) && is_spread(pieces, i, end, gutter))
            end = i;
    return end;
}

/* The short last line of a spanning paragraph does not cross the gutter, but belongs to it. */
static guint skip_last_line(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    bool is_last_line = from > 0 && from + 1 < to && is_left_of(at(pieces, from), gutter) &&
                        !has_gap_above(pieces, from) && has_gap_above(pieces, from + 1);
    return from + is_last_line;
}

static bool is_clear(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    double left = -INFINITY, right = INFINITY;
    for (guint i = from; i < to; i++) {
        if (is_left_of(at(pieces, i), gutter))
            left = fmax(left, at(pieces, i)->box.right);
        else
            right = fmin(right, at(pieces, i)->box.left);
    }
    return right - left > 0.8 * at(pieces, from)->size;
}

/* Wide spaces can line up over a few lines of a paragraph, so a short band must prove more. */
static bool has_columns(const GPtrArray *pieces, guint from, guint to, double gutter)
{
    int prose = 0;
    for (guint i = from; i < to; i++)
        prose += is_prose(at(pieces, i));
    if (prose <= FEWEST_COLUMN_LINES || prose >= SURELY_COLUMNS)
        return prose >= SURELY_COLUMNS;
    return (from == 0 || has_gap_above(pieces, from)) &&
           (to == pieces->len || has_gap_above(pieces, to)) && is_clear(pieces, from, to, gutter);
}

static void order_sides(const GPtrArray *pieces, guint from, guint to, double gutter, int depth,
                        GPtrArray *ordered)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_autoptr(GPtrArray) right = g_ptr_array_new();
    for (guint i = from; i < to; i++)
        g_ptr_array_add(is_left_of(at(pieces, i), gutter) ? left : right, at(pieces, i));
    order_region(left, depth + 1, ordered);
    order_region(right, depth + 1, ordered);
}

static void order_region(const GPtrArray *pieces, int depth, GPtrArray *ordered)
{
    double gutter = depth < MOST_DEPTH && pieces->len ? find_gutter(pieces) : NAN;
    guint done = 0;
    for (guint from = 0, to; !isnan(gutter) && from < pieces->len; from = to + 1) {
        for (to = from; to < pieces->len && !crosses(at(pieces, to), gutter);)
            to++;
        if (!has_columns(pieces, from, to, gutter))
            continue;
        guint start = skip_last_line(pieces, from, to, gutter);
        start = skip_leading_table(pieces, start, to, gutter);
        order_rows(pieces, done, start, ordered);
        done = skip_trailing_table(pieces, start, to, gutter);
        order_sides(pieces, start, done, gutter, depth, ordered);
    }
    order_rows(pieces, done, pieces->len, ordered);
}

GPtrArray *order_lines(const GPtrArray *lines)
{
    GPtrArray *ordered = lines_new();
    for (Direction direction = RUNS_RIGHT; direction < DIRECTION_COUNT; direction++) {
        g_autoptr(GPtrArray) pieces = g_ptr_array_new();
        for (guint i = 0; i < lines->len; i++)
            if (at(lines, i)->direction == direction)
                g_ptr_array_add(pieces, at(lines, i));
        lift_initials(pieces);
        g_ptr_array_sort(pieces, by_height);
        order_region(pieces, 0, ordered);
    }
    return ordered;
}
