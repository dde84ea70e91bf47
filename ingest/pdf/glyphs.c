#include "ingest/pdf/glyphs.h"

#include <math.h>
#include <string.h>

#include "ingest/pdf/fonts.h"

/* TeX's bitmap fonts carry no names, so their ligatures arrive as these positions in the font. */
static const char *const TEX_LIGATURES[0x20] = {
    [0x0b] = "ff", [0x0c] = "fi", [0x0d] = "fl", [0x0e] = "ffi", [0x0f] = "ffl",
    [0x1b] = "ff", [0x1c] = "fi", [0x1d] = "fl", [0x1e] = "ffi", [0x1f] = "ffl",
};

/* So do the large symbols of its font CMEX, where they would pass for letters, or be lost. */
static const struct {
    const char *positions;
    gunichar symbol;
} TEX_SYMBOLS[] = {
    {"\x10\x12", '('}, {"\x01\x11\x13!", ')'}, {"\x02\x14h\"", '['}, {"\x03\x15i#", ']'},
    {"PX", 0x2211},    {"QY", 0x220f},         {"RZ", 0x222b},       {"pqrs", 0x221a},
};

static gunichar name_large_symbol(gunichar position)
{
    for (gsize i = 0; i < G_N_ELEMENTS(TEX_SYMBOLS); i++)
        if (g_utf8_strchr(TEX_SYMBOLS[i].positions, -1, position))
            return TEX_SYMBOLS[i].symbol;
    return position;
}

static void add_looks(GArray *glyphs, PopplerPage *page, GHashTable *missing_fonts)
{
    GList *runs = poppler_page_get_text_attributes(page);
    for (GList *item = runs; item; item = item->next) {
        const PopplerTextAttributes *run = item->data;
        Coverage coverage = fonts_coverage(missing_fonts, run->font_name);
        for (int i = MAX(run->start_index, 0); i <= run->end_index && i < (int)glyphs->len; i++) {
            Glyph *glyph = &g_array_index(glyphs, Glyph, i);
            if (run->font_name && strstr(run->font_name, "CMEX"))
                glyph->character = name_large_symbol(glyph->character);
            glyph->size = run->font_size;
            glyph->colour =
                (Colour){{run->color.red >> 8, run->color.green >> 8, run->color.blue >> 8}};
            glyph->is_drawable =
                coverage == DRAWS_ALL || (coverage == DRAWS_ASCII && glyph->character < 0x80);
        }
    }
    poppler_page_free_text_attributes(runs);
}

static void add_paint(GArray *glyphs, const GArray *paints)
{
    for (guint i = 0; i < glyphs->len; i++) {
        Glyph *glyph = &g_array_index(glyphs, Glyph, i);
        glyph->paint = paint_find(paints, glyph->box);
        if (glyph->paint && glyph->paint->has_colour)
            glyph->colour = glyph->paint->colour;
    }
}

GArray *glyphs_read(PopplerPage *page, const Canvas *canvas, GHashTable *missing_fonts)
{
    g_autoptr(GArray) glyphs = g_array_new(FALSE, FALSE, sizeof(Glyph));
    g_autofree char *text = poppler_page_get_text(page);
    g_autofree PopplerRectangle *places = NULL;
    guint count = 0;
    if (!text || !poppler_page_get_text_layout(page, &places, &count) ||
        g_utf8_strlen(text, -1) != count)
        return g_steal_pointer(&glyphs);

    const char *at = text;
    for (guint i = 0; i < count; i++, at = g_utf8_next_char(at)) {
        PopplerRectangle place = places[i];
        gunichar character = g_utf8_get_char(at);
        Glyph glyph = {
            .character = g_unichar_validate(character) ? character : 0xfffd,
            .box = {fmin(place.x1, place.x2), fmin(place.y1, place.y2), fmax(place.x1, place.x2),
                    fmax(place.y1, place.y2)},
        };
        g_array_append_val(glyphs, glyph);
    }
    add_looks(glyphs, page, missing_fonts);
    add_paint(glyphs, canvas->paints);
    return g_steal_pointer(&glyphs);
}

Span glyphs_span(GArray *glyphs)
{
    Glyph *first = (Glyph *)glyphs->data;
    return (Span){first, first ? first + glyphs->len : NULL};
}

bool span_take(Span *rest, gunichar separator, Span *part)
{
    while (rest->first < rest->end && rest->first->character == separator)
        rest->first++;
    part->first = rest->first;
    while (rest->first < rest->end && rest->first->character != separator)
        rest->first++;
    part->end = rest->first;
    return part->first < part->end;
}

Box span_box(Span span)
{
    Box box = span.first->box;
    for (const Glyph *glyph = span.first; glyph < span.end; glyph++)
        box = box_union(box, glyph->box);
    return box;
}

Direction span_direction(Span line)
{
    Box from = line.first->box, to = line.end[-1].box;
    double across = to.left + to.right - from.left - from.right;
    double down = to.top + to.bottom - from.top - from.bottom;
    if (fabs(down) > 4 * fabs(across))
        return down > 0 ? RUNS_DOWN : RUNS_UP;
    return across < -line.first->size ? RUNS_LEFT : RUNS_RIGHT;
}

static void end_word(GString *text)
{
    if (text->len && text->str[text->len - 1] != ' ')
        g_string_append_c(text, ' ');
}

/* Other control and private characters are pieces of large brackets, and bullets. */
static void append_glyph(GString *text, const Glyph *glyph, Span line)
{
    gunichar c = glyph->character;
    bool touches_letter = (glyph > line.first && g_unichar_islower(glyph[-1].character)) ||
                          (glyph + 1 < line.end && g_unichar_islower(glyph[1].character));
    if (c < G_N_ELEMENTS(TEX_LIGATURES) && TEX_LIGATURES[c] && touches_letter &&
        box_width(glyph->box) > 0.45 * glyph->size)
        g_string_append(text, TEX_LIGATURES[c]);
    else if (g_unichar_isspace(c))
        end_word(text);
    else if (!g_unichar_iscntrl(c) && g_unichar_type(c) != G_UNICODE_PRIVATE_USE)
        g_string_append_unichar(text, c);
}

/* The line's height is that of its commonest size, which a tall bracket does not stretch. */
static const Glyph *find_typical(Span line)
{
    const Glyph *typical = NULL;
    int lead = 0;
    for (const Glyph *glyph = line.first; glyph < line.end; glyph++) {
        if (glyph->is_hidden || glyph->character == ' ')
            continue;
        if (lead == 0)
            typical = glyph;
        lead += glyph->size == typical->size ? 1 : -1;
    }
    return typical;
}

static void add_line(Span line, Direction direction, Page *page)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Span shown = {NULL, NULL};
    for (Glyph *glyph = line.first; glyph < line.end; glyph++) {
        bool is_shown = !glyph->is_hidden && glyph->character != ' ';
        append_glyph(is_shown ? text : page->hidden, glyph, line);
        if (is_shown)
            shown = (Span){shown.first ?: glyph, glyph + 1};
        else if (glyph->character == ' ' || box_width(glyph->box) > 0.15 * glyph->size)
            end_word(text);
    }
    end_word(page->hidden);

    const Glyph *typical = find_typical(line);
    if (!typical || !shown.first || !*g_strchomp(text->str))
        return;
    Box box = box_upright(span_box(shown), direction);
    Box height = box_upright(typical->box, direction);
    box = (Box){box.left, height.top, box.right, height.bottom};
    if (isfinite(box_width(box) + box_height(box) + typical->size))
        lines_add(page->lines, text->str, box, typical->size)->direction = direction;
}

static Direction find_main_direction(GArray *glyphs)
{
    long counts[DIRECTION_COUNT] = {0};
    Direction most = RUNS_RIGHT;
    for (Span rest = glyphs_span(glyphs), line; span_take(&rest, '\n', &line);) {
        Direction direction = span_direction(line);
        counts[direction] += line.end - line.first - 1;
        most = counts[direction] > counts[most] ? direction : most;
    }
    return most;
}

void glyphs_to_lines(GArray *glyphs, Page *page)
{
    Direction usual = find_main_direction(glyphs);
    for (Span rest = glyphs_span(glyphs), line; span_take(&rest, '\n', &line);) {
        /* One glyph does not show which way it runs, and a few may be stacked indices. */
        long count = line.end - line.first;
        Direction own = span_direction(line);
        add_line(line, count > 3 || (count > 1 && own == RUNS_RIGHT) ? own : usual, page);
    }
}
