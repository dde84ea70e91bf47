/* Where and how each glyph of a page was painted. poppler does not report this: it gives one
 * colour a word, lists unpainted text like any other, and omits text outside the page. */
#pragma once

#include <cairo.h>

#include "ingest/pdf/page.h"

typedef struct {
    guint8 of[3]; /* red, green, blue */
} Colour;

typedef struct {
    double x, y; /* of the glyph's origin */
    guint order;
    Box clip;
    bool has_colour; /* false for a gradient or a pattern */
    Colour colour;
    double opacity;
} Paint;

/* Starts to record the glyphs that are painted on `context`, whose present units are points. */
void paint_start_recording(cairo_t *context);

/* Returns the array of Paint. Free with g_array_unref(). */
GArray *paint_stop_recording(void);

/* Of the glyphs that start on the left edge of `box`, the one on top; or NULL. */
const Paint *paint_find(const GArray *paints, Box box);

/* Whether the glyph in `box` was painted so that none of it shows. */
bool paint_is_void(const Paint *paint, Box box);

int paint_count_outside(const GArray *paints, double width, double height);
