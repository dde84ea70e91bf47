#include "ingest/pdf_reader.h"

#include "base/config.h"
#include "base/message.h"
#include "base/text.h"
#include "ingest/limits.h"
#include "sandbox/sandbox.h"

#define PRINT_AGAIN "open it in a PDF viewer, print it to a new PDF, and " UPLOAD("pass that")

typedef struct {
    double most_pages, seconds;
    const char *time_setting;
    const char *languages; /* NULL without OCR */
} Reading;

static bool read_settings(Reading *reading, bool with_ocr, GError **error)
{
    *reading = (Reading){.time_setting = "RBI_PDF_TIMEOUT"};
    if (with_ocr)
        *reading = (Reading){.time_setting = "RBI_OCR_TIMEOUT",
                             .languages = config_get("RBI_OCR_LANGUAGE") ?: "eng"};
    return config_read("RBI_PDF_PAGES", &reading->most_pages, error) &&
           config_read(reading->time_setting, &reading->seconds, error);
}

static SandboxOutcome *run(GBytes *pdf, const Reading *reading, GError **error)
{
    const char *program = SANDBOX_LIB "/read-pdf";
    g_autofree char *most_pages = g_strdup_printf("%d", (int)reading->most_pages);
    SandboxJob job = {
        .argv = (const char *[]){program, most_pages, reading->languages, NULL},
        /* tesseract's threads would exceed the limit. fontconfig needs a place for its cache. */
        .environment = (const char *[]){"OMP_THREAD_LIMIT=1", "XDG_CACHE_HOME=/tmp", NULL},
        .parts = (const char *[]){"read-pdf", NULL},
        .mounts = reading->languages ? "ocr.mounts" : "pdf.mounts",
        .input = pdf,
        .max_result = 2 * TEXT_LIMIT,
        .limits = limits_default(),
    };
    job.limits.of[LIMIT_TIME] = reading->seconds;
    job.limits.of[LIMIT_CPU] = reading->seconds + 1;
    return sandbox_run(&job, error);
}

static bool check_end(const SandboxOutcome *outcome, const Reading *reading, GError **error)
{
    if (outcome->end == SANDBOX_RESULT_TOO_LARGE)
        return refuse_long_text(error);
    if (outcome->end == SANDBOX_HIT_LIMIT &&
        (outcome->limit == LIMIT_TIME || outcome->limit == LIMIT_CPU))
        return error_set(error, ERROR_INPUT,
                         "reading the PDF hit the time limit of %g s\n"
                         "pass only the pages that matter, or raise %s",
                         reading->seconds, reading->time_setting);
    if (outcome->end != SANDBOX_EXITED || outcome->status != 0)
        return error_set(error, ERROR_INPUT,
                         "the PDF crashed its reader, or needs more than %g MiB of memory; it is "
                         "damaged or hostile\nget another copy, or pass its text with --file",
                         limits_default().of[LIMIT_MEMORY]);
    return true;
}

static bool check_result(const json_t *result, const Reading *reading, GError **error)
{
    const char *problem = json_get_string(result, "problem") ?: "";
    gsize count = json_array_size(json_object_get(result, "pages"));
    if (g_str_equal(problem, "encrypted"))
        return error_set(error, ERROR_INPUT,
                         "the PDF is encrypted, and needs a password\n" PRINT_AGAIN);
    if (g_str_equal(problem, "too_long") || (double)count > reading->most_pages)
        return error_set(error, ERROR_INPUT,
                         "the PDF has %" JSON_INTEGER_FORMAT " pages, over the limit of %d\n"
                         "pass only the pages that matter, or raise RBI_PDF_PAGES",
                         json_get_integer(result, "count"), (int)reading->most_pages);
    if (g_str_equal(problem, "no_ocr") && reading->languages) {
        return error_set(error, ERROR_UNAVAILABLE,
                         "the PDF has scanned pages, and the system's tesseract cannot read "
                         "\"%s\"\ninstall tesseract-ocr with that language, or set "
                         "RBI_OCR_LANGUAGE to one that tesseract --list-langs shows",
                         EXCERPT(reading->languages, 40));
    }
    return count > 0 ||
           error_set(error, ERROR_INPUT,
                     "the PDF is damaged or cut short, and cannot be opened\ndownload it again");
}

json_t *pdf_reader_run(GBytes *pdf, bool with_ocr, GError **error)
{
    Reading reading;
    if (!read_settings(&reading, with_ocr, error))
        return NULL;
    g_autoptr(SandboxOutcome) outcome = run(pdf, &reading, error);
    if (!outcome || !check_end(outcome, &reading, error))
        return NULL;
    g_autoptr(json_t) result = json_from_bytes(outcome->result, "the reader's result", NULL);
    if (!check_result(result, &reading, error))
        return NULL;
    return json_incref(json_object_get(result, "pages"));
}
