/* The characters of a page, each with its place and look. */
#pragma once

#include "ingest/pdf/canvas.h"

typedef struct {
    gunichar character; /* a space ends a word, and \n a line */
    Box box;
    double size;
    Colour colour;
    const Paint *paint; /* the canvas's, if there is one for this glyph */
    bool is_drawable;   /* see fonts.h */
    bool is_hidden;     /* set by visibility_check() */
} Glyph;

/* Neighbours in an array of glyphs, from `first` up to but not including `end`. */
typedef struct {
    Glyph *first, *end;
} Span;

/* Returns an array of Glyph, which is empty if characters and places do not match up.
 * Free with g_array_unref(). */
GArray *glyphs_read(PopplerPage *page, const Canvas *canvas, GHashTable *missing_fonts);

Span glyphs_span(GArray *glyphs);

/* Moves what precedes the next `separator` from `rest` to `part`. False when nothing is left. */
bool span_take(Span *rest, gunichar separator, Span *part);

/* These two need a span that is not empty. */
Box span_box(Span span);
Direction span_direction(Span line);

/* Adds the visible glyphs to the page's lines, and the others to its hidden text. */
void glyphs_to_lines(GArray *glyphs, Page *page);
