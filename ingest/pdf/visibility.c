#include "ingest/pdf/visibility.h"

#include <math.h>

/* Of 255. Grey text of 90% on white is below it. */
#define LEAST_CONTRAST 28

/* In points, on a page no longer than A4. Labels in shrunken charts go down to about this. */
#define SMALLEST_SIZE 2.5
#define NARROWEST_LETTER 0.7
#define A4_HEIGHT 842.0

/* Fewer say too little about whether a line is what is printed in its place. */
#define FEWEST_GAPS 4
#define LONGEST_WORD 20

typedef struct {
    GArray *glyphs;
    const Canvas *canvas;
    bool is_picture;
    double zoom; /* how much larger than A4 the page is; a viewer shrinks it by as much */
    Page *page;
} Survey;

static void hide(Span span)
{
    for (Glyph *glyph = span.first; glyph < span.end; glyph++)
        glyph->is_hidden = true;
}

static bool is_letter(const Glyph *glyph)
{
    return g_unichar_isalnum(glyph->character);
}

static int count_letters(Span span, bool only_hidden)
{
    int count = 0;
    for (const Glyph *glyph = span.first; glyph < span.end; glyph++)
        count += is_letter(glyph) && (glyph->is_hidden || !only_hidden);
    return count;
}

/* From 0 to 1, of the letters: punctuation is too thin to judge by. */
static double hidden_share(Span span)
{
    return (double)count_letters(span, true) / MAX(count_letters(span, false), 1);
}

static bool is_tiny(const Survey *survey, Span word, Direction direction)
{
    long count = word.end - word.first;
    double advance = box_width(box_upright(span_box(word), direction)) / (double)count;
    /* The size that a bitmap font reports is a guess, so the advance must agree with it. */
    return (word.first->size < SMALLEST_SIZE * survey->zoom &&
            advance < SMALLEST_SIZE * survey->zoom) ||
           (count >= 4 && advance < NARROWEST_LETTER * survey->zoom) ||
           (is_letter(word.first) && advance > 0.001 && advance < 0.05 * word.first->size);
}

/* Fonts for mathematics and bitmap fonts report boxes that miss their ink. */
static Box widen(Box box, double margin)
{
    return (Box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static bool is_blank(const Survey *survey, Box box)
{
    Colour background = canvas_background(survey->canvas, box);
    return canvas_contrast(survey->canvas, box, background) < LEAST_CONTRAST;
}

/* The height that small letters fill, which is clear of underlines and of other lines. */
static Box middle_band(Box box)
{
    double height = box_height(box);
    return (Box){box.left, box.top + 0.35 * height, box.right, box.top + 0.7 * height};
}

/* Where a glyph's ink must be. That of an unpainted letter leaves out its neighbours' edges. */
static Box find_ink_box(const Glyph *glyph, bool is_alone)
{
    Box box = glyph->box;
    double width = box_width(box);
    if (!is_letter(glyph) || is_alone || width < 0.1 * glyph->size)
        return widen(box, glyph->size);
    box = widen(box, fmax(0, width - glyph->size));
    double edge = glyph->paint || width > box_height(box) ? 0 : width / 5;
    return (Box){box.left + edge, box.top, box.right - edge, box.bottom};
}

static bool leaves_no_ink(const Survey *survey, const Glyph *glyph, bool is_alone)
{
    if (!is_blank(survey, find_ink_box(glyph, is_alone)))
        return false;
    survey->page->is_unchecked |= !glyph->is_drawable && is_letter(glyph);
    return glyph->is_drawable;
}

/* Some scanners make their layer transparent, where most leave it unpainted. */
static void check_paint(Span line, bool may_be_layer)
{
    for (Glyph *glyph = line.first; glyph < line.end; glyph++)
        glyph->is_hidden = glyph->paint && paint_is_void(glyph->paint, glyph->box) &&
                           !(may_be_layer && glyph->paint->opacity == 0);
}

/* The background is measured twice: the box of a word in a table's head can reach into the next
 * cell, and bold letters can fill most of their own middle. */
static void check_glyphs(const Survey *survey, Span word)
{
    Box box = span_box(word), band = middle_band(box);
    band.left -= word.first->size / 3;
    band.right += word.first->size / 3;
    Colour around = canvas_background(survey->canvas, widen(box, word.first->size / 8));
    Colour beside = canvas_background(survey->canvas, band);
    bool is_alone = count_letters(word, false) == 1;
    for (Glyph *glyph = word.first; glyph < word.end; glyph++)
        glyph->is_hidden |= (colour_distance(glyph->colour, around) < LEAST_CONTRAST &&
                             colour_distance(glyph->colour, beside) < LEAST_CONTRAST) ||
                            leaves_no_ink(survey, glyph, is_alone);
}

/* A scan's layer has any colour, and only whole words of it lie on their picture. */
static void check_word(const Survey *survey, Span word, Direction direction, bool may_be_layer)
{
    if (is_tiny(survey, word, direction))
        hide(word);
    else if (!may_be_layer || is_blank(survey, span_box(word)))
        check_glyphs(survey, word);
    /* The rest of such a word only lies on other ink by chance. */
    if (hidden_share(word) > 0.6)
        hide(word);
}

/* Text that is laid over other text or a drawing finds ink in its boxes, but not its own: the ink
 * runs on through the gaps between its words. */
static bool has_foreign_ink(const Survey *survey, Span line, int fewest_gaps)
{
    int gaps = 0, inked = 0;
    Colour background = canvas_background(survey->canvas, span_box(line));
    for (const Glyph *glyph = line.first + 1; glyph + 1 < line.end; glyph++) {
        if (glyph->character != ' ' || !is_letter(&glyph[1]) || glyph[1].is_hidden ||
            box_width(glyph->box) < 0.2 * glyph->size)
            continue;
        Box gap = middle_band(glyph[1].box);
        gap.left = gap.right = (glyph->box.left + glyph->box.right) / 2;
        gaps++;
        inked += canvas_has_ink(survey->canvas, gap, glyph[1].colour, background);
    }
    return gaps >= fewest_gaps && 5 * inked >= 2 * gaps;
}

/* Text that is laid between two lines finds their ink at its edges, and none in its middle. */
static bool is_hollow(const Survey *survey, Span line)
{
    int letters = 0, blank = 0;
    for (const Glyph *glyph = line.first; glyph < line.end; glyph++) {
        if (!g_unichar_islower(glyph->character) || !glyph->is_drawable || glyph->is_hidden)
            continue;
        letters++;
        blank += is_blank(survey, middle_band(glyph->box));
    }
    return letters >= 4 * FEWEST_GAPS && 2 * blank > letters;
}

static bool lies_on_other_text(const Survey *survey, Span line)
{
    Box box = span_box(line);
    for (Span rest = glyphs_span(survey->glyphs), other; span_take(&rest, '\n', &other);) {
        Box its = span_box(other);
        if (other.first != line.first && box_shared_height(box, its) > box_height(box) / 2 &&
            box_shared_width(box, its) > box_width(box) / 3)
            return true;
    }
    return false;
}

static bool is_painted(Span line)
{
    int words = 0, painted = 0;
    for (Span rest = line, word; span_take(&rest, ' ', &word); words++)
        painted += word.first->paint || !word.first->is_drawable;
    return 2 * painted >= words;
}

/* A covered line shows scattered holes where the ink that it borrows has gaps. */
static bool is_riddled(const Survey *survey, Span line)
{
    int edges = 0;
    for (const Glyph *glyph = line.first + 1; glyph < line.end; glyph++)
        edges +=
            is_letter(glyph) && is_letter(&glyph[-1]) && glyph->is_hidden != glyph[-1].is_hidden;
    return edges >= FEWEST_GAPS && (!is_painted(line) || lies_on_other_text(survey, line));
}

static bool is_one_long_word(Span line)
{
    Span rest = line, word;
    return span_take(&rest, ' ', &word) && word.end == line.end &&
           word.end - word.first > LONGEST_WORD;
}

static bool has_ink_beyond_ends(const Survey *survey, Span line, Colour background)
{
    Box band = middle_band(span_box(line));
    double step = line.first->size / 3;
    const double places[] = {band.left - 2 * step, band.left - step, band.right + step,
                             band.right + 2 * step};
    int inked = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        inked += canvas_contrast(survey->canvas, (Box){places[i], band.top, places[i], band.bottom},
                                 background) >= LEAST_CONTRAST;
    return inked >= 3;
}

/* Small and translucent letters never reach their full colour, so they are not counted. */
static bool lacks_own_colour(const Survey *survey, Span line, Colour background)
{
    int letters = 0, coloured = 0;
    for (const Glyph *glyph = line.first; glyph < line.end; glyph++) {
        const Paint *paint = glyph->paint;
        if (!is_letter(glyph) || glyph->is_hidden || !glyph->is_drawable || !paint ||
            !paint->has_colour || paint->opacity < 1 ||
            glyph->size < 3 * SMALLEST_SIZE * survey->zoom)
            continue;
        letters++;
        coloured += canvas_has_ink(survey->canvas, glyph->box, glyph->colour, background);
    }
    return letters >= 4 * FEWEST_GAPS && 4 * coloured < letters;
}

/* A picture over a line either has none of the line's colour, or has it everywhere. */
static bool is_under_picture(const Survey *survey, Span line)
{
    Colour background = canvas_background(survey->canvas, span_box(line));
    return lacks_own_colour(survey, line, background) ||
           (has_ink_beyond_ends(survey, line, background) &&
            has_foreign_ink(survey, line, FEWEST_GAPS));
}

/* Ink in its gaps is not enough against a painted line, since a stand-in font is often too wide
 * for them. Nor is it against a scan's layer, which fits its picture only roughly. */
static bool borrows_ink(const Survey *survey, Span line)
{
    if (!survey->is_picture && !is_painted(line))
        return has_foreign_ink(survey, line, 1) || is_hollow(survey, line) ||
               is_one_long_word(line);
    if (!survey->is_picture && is_under_picture(survey, line))
        return true;
    return (has_foreign_ink(survey, line, FEWEST_GAPS) || is_hollow(survey, line)) &&
           lies_on_other_text(survey, line);
}

static void check_line(const Survey *survey, Span line)
{
    Direction direction = span_direction(line);
    bool may_be_layer = survey->is_picture && !lies_on_other_text(survey, line);
    check_paint(line, may_be_layer);
    for (Span rest = line, word; span_take(&rest, ' ', &word);)
        check_word(survey, word, direction, may_be_layer);
    if (hidden_share(line) == 1 || is_riddled(survey, line) ||
        (direction == RUNS_RIGHT && borrows_ink(survey, line)))
        hide(line);
}

void visibility_check(GArray *glyphs, const Canvas *canvas, bool is_picture, Page *page)
{
    double zoom = fmax(1, fmax(page->width, page->height) / A4_HEIGHT);
    Survey survey = {glyphs, canvas, is_picture, zoom, page};
    for (Span rest = glyphs_span(glyphs), line; span_take(&rest, '\n', &line);)
        check_line(&survey, line);
}
