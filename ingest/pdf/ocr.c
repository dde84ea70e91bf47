#include "ingest/pdf/ocr.h"

#include <dlfcn.h>

/* 300 dots an inch on a letter page. */
#define PIXELS 3300
#define RESOLUTION 300
#define AUTOMATIC_LAYOUT 3

static const char *const LIBRARIES[] = {"libtesseract.so.5", "libtesseract.so.4"};

/* The columns of tesseract's table, which has a row for each line and then its words. */
enum {
    LEVEL,
    LEFT = 6,
    TOP,
    WIDTH,
    HEIGHT,
    TEXT = 11,
    COLUMN_COUNT
};

#define LINE_LEVEL "4"
#define WORD_LEVEL "5"

struct Ocr {
    void *engine;
    void *(*create)(void);
    int (*start)(void *engine, const char *folder, const char *languages);
    void (*set_layout)(void *engine, int mode);
    void (*set_image)(void *engine, const guint8 *data, int width, int height, int pixel_bytes,
                      int row_bytes);
    void (*set_resolution)(void *engine, int dots_an_inch);
    char *(*get_table)(void *engine, int page);
    void (*free_text)(const char *text);
};

static bool find_functions(Ocr *ocr, void *library)
{
    return (ocr->create = dlsym(library, "TessBaseAPICreate")) &&
           (ocr->start = dlsym(library, "TessBaseAPIInit3")) &&
           (ocr->set_layout = dlsym(library, "TessBaseAPISetPageSegMode")) &&
           (ocr->set_image = dlsym(library, "TessBaseAPISetImage")) &&
           (ocr->set_resolution = dlsym(library, "TessBaseAPISetSourceResolution")) &&
           (ocr->get_table = dlsym(library, "TessBaseAPIGetTsvText")) &&
           (ocr->free_text = dlsym(library, "TessDeleteText"));
}

Ocr *ocr_start(const char *languages)
{
    static Ocr ocr;
    void *library = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(LIBRARIES) && !library; i++)
        library = dlopen(LIBRARIES[i], RTLD_NOW);
    if (!library || !find_functions(&ocr, library))
        return NULL;
    ocr.engine = ocr.create();
    if (ocr.start(ocr.engine, NULL, languages) != 0)
        return NULL;
    ocr.set_layout(ocr.engine, AUTOMATIC_LAYOUT);
    return &ocr;
}

static void set_image(Ocr *ocr, cairo_surface_t *surface)
{
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(surface);
    g_autofree guint8 *grey = g_malloc_n(width, height);
    for (int i = 0; i < width * height; i++)
        grey[i] = ((pixels[i] >> 16 & 0xff) + 2 * (pixels[i] >> 8 & 0xff) + (pixels[i] & 0xff)) / 4;
    ocr->set_image(ocr->engine, grey, width, height, 1, width);
    ocr->set_resolution(ocr->engine, RESOLUTION);
}

static void add_row(GPtrArray *lines, const char *row, double scale)
{
    g_auto(GStrv) cells = g_strsplit(row, "\t", COLUMN_COUNT);
    if (g_strv_length(cells) != COLUMN_COUNT)
        return;
    if (g_str_equal(cells[LEVEL], LINE_LEVEL)) {
        double left = g_ascii_strtod(cells[LEFT], NULL) / scale;
        double top = g_ascii_strtod(cells[TOP], NULL) / scale;
        Box box = {left, top, left + g_ascii_strtod(cells[WIDTH], NULL) / scale,
                   top + g_ascii_strtod(cells[HEIGHT], NULL) / scale};
        lines_add(lines, "", box, box_height(box));
    } else if (g_str_equal(cells[LEVEL], WORD_LEVEL) && lines->len) {
        Line *line = lines->pdata[lines->len - 1];
        g_autofree char *before = line->text;
        g_autofree char *word = g_utf8_make_valid(cells[TEXT], -1);
        line->text = g_strstrip(g_strjoin(" ", before, word, NULL));
    }
}

/* A box hugs its ink, so its height depends on the letters. Lines of about the usual height get
 * that height, or each would seem to start a paragraph. */
static void even_out(GPtrArray *lines)
{
    double total = 0;
    for (guint i = 0; i < lines->len; i++)
        total += ((Line *)lines->pdata[i])->size;
    double usual = total / MAX(lines->len, 1);
    for (guint i = 0; i < lines->len; i++) {
        Line *line = lines->pdata[i];
        if (line->size > 0.6 * usual && line->size < 1.4 * usual) {
            line->size = usual;
            line->box.bottom = line->box.top + usual;
        }
    }
}

GPtrArray *ocr_read(Ocr *ocr, PopplerPage *page)
{
    g_autoptr(Canvas) canvas = canvas_draw(page, PIXELS);
    set_image(ocr, canvas->surface);
    char *table = ocr->get_table(ocr->engine, 0);
    g_auto(GStrv) rows = g_strsplit(table ?: "", "\n", -1);
    ocr->free_text(table);

    GPtrArray *lines = lines_new();
    for (char **row = rows; *row; row++)
        add_row(lines, *row, canvas->scale);
    /* Pictures and rules come as lines without words. */
    for (guint i = lines->len; i-- > 0;)
        if (!*((Line *)lines->pdata[i])->text)
            g_ptr_array_remove_index(lines, i);
    even_out(lines);
    return lines;
}
