#include "ingest/html_text.h"

#include <string.h>

#include "base/config.h"
#include "base/message.h"
#include "base/text.h"
#include "ingest/charset.h"
#include "ingest/hidden.h"
#include "ingest/limits.h"
#include "ingest/pattern.h"
#include "sandbox/sandbox.h"

#define SAVE_IT "save it as a complete page or a PDF, and " UPLOAD("pass that file")
#define PRINT_IT "print it to a PDF in a browser, and " UPLOAD("pass that file")

/* What the reader may report in place of an article. */
static const struct {
    const char *name, *message;
} PROBLEMS[] = {
    {"too_deep",
     "the page's elements lie more than " G_STRINGIFY(HTML_DEPTH) " within each other\n" PRINT_IT},
    {"script", "the page needs JavaScript to show its text, and rbi runs none\nopen it in a "
               "browser, " SAVE_IT},
    {"login", "the page asks for a login or a subscription\nsign in with a browser, " SAVE_IT},
    {"bot_check", "the page is a check for bots, not the article\nopen it in a browser, " SAVE_IT},
};

bool html_recognise(GBytes *bytes)
{
    g_autofree char *tag = pattern_find("(?is)^(?:\xef\xbb\xbf)?(?:\\s|<\\?xml[^>]*>|<!--.{0,1000}?"
                                        "-->){0,100}+<(!doctype\\s+html|html|head|body)[\\s>]",
                                        bytes_text(bytes));
    return tag != NULL;
}

static bool check_end(const SandboxOutcome *outcome, double seconds, GError **error)
{
    if (outcome->end == SANDBOX_RESULT_TOO_LARGE)
        return refuse_long_text(error);
    if (outcome->end == SANDBOX_HIT_LIMIT)
        return error_set(error, ERROR_INPUT,
                         "reading the page hit the time limit of %g s\n" PRINT_IT AT_TERMINAL(
                             ", or raise RBI_HTML_TIMEOUT"),
                         seconds);
    return outcome->status == 0 ||
           error_set(error, ERROR_INPUT,
                     "the page crashed its reader, or needs more than %g MiB of memory\n" PRINT_IT,
                     limits_default().of[LIMIT_MEMORY]);
}

/* See read_page() in ingest/html/main.c. Any field may be missing or false: the reader is as
 * untrusted as the page. */
static json_t *run_reader(const char *html, GError **error)
{
    double seconds = 0;
    if (!config_read("RBI_HTML_TIMEOUT", &seconds, error))
        return NULL;
    g_autoptr(GBytes) input = g_bytes_new_static(html, strlen(html));
    SandboxJob job = {
        .argv = (const char *[]){SANDBOX_LIB "/read-html", NULL},
        .environment = (const char *[]){NULL},
        .parts = (const char *[]){"read-html", NULL},
        .mounts = "html.mounts",
        .input = input,
        .max_result = 2 * TEXT_LIMIT,
        .limits = limits_default(),
    };
    job.limits.of[LIMIT_TIME] = seconds;
    job.limits.of[LIMIT_CPU] = seconds + 1;
    g_autoptr(SandboxOutcome) outcome = sandbox_run(&job, error);
    if (!outcome || !check_end(outcome, seconds, error))
        return NULL;
    return json_from_bytes(outcome->result, "the reader's result", NULL) ?: json_object();
}

static void add_warnings(const json_t *page, Warnings *warnings)
{
    g_auto(Hidden) hidden = {0};
    FOR_EACH_ITEM (item, json_object_get(page, "hidden"))
        hidden_add(&hidden, "line", json_get_integer(item, "line"), json_get_string(item, "text"),
                   -1);
    hidden_warn(&hidden, "text that a reader would not see", warnings);
    if (json_says(page, "problem", "paywall"))
        warnings_add(warnings, "paywall",
                     "the page asks for a login or a subscription, so the article's end may be "
                     "missing\nif it is, sign in with a browser, " SAVE_IT);
}

char *html_extract(GBytes *bytes, Warnings *warnings, GError **error)
{
    if (g_bytes_get_size(bytes) > HTML_LIMIT)
        return error_null(error, ERROR_INPUT,
                          "the page is larger than the limit of %zu MiB\n" PRINT_IT,
                          HTML_LIMIT / MIB);
    g_autofree char *charset = pattern_find("(?i)<meta\\s[^<>]{0,200}?" CHARSET, bytes_text(bytes));
    g_autofree char *html = charset_decode(bytes, charset, "the page", error);
    g_autoptr(json_t) page = html ? run_reader(html, error) : NULL;
    if (!page)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(PROBLEMS); i++)
        if (json_says(page, "problem", PROBLEMS[i].name))
            return error_null(error, ERROR_INPUT, "%s", PROBLEMS[i].message);
    add_warnings(page, warnings);

    const char *title = json_get_string(page, "title"), *date = json_get_string(page, "published");
    const char *article = json_get_string(page, "text") ?: "";
    GString *text = g_string_new(NULL);
    if (*article && title && *title)
        g_string_append_printf(text, "# %s\n\n", title);
    if (*article && date)
        g_string_append_printf(text, "Published: %s\n\n", date);
    return g_string_free(g_string_append(text, article), FALSE);
}
