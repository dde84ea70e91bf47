#include "base/log.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

#define LABEL_WIDTH 9
#define TERMINAL_INTERVAL (G_USEC_PER_SEC / 10)
#define FILE_INTERVAL (15 * G_USEC_PER_SEC)
#define LISTENER_INTERVAL G_USEC_PER_SEC

static LogListener *listener;
static _Thread_local bool progress_is_shown;
static _Thread_local gint64 next_progress;

static char *format_line(const char *format, va_list arguments, glong width) G_GNUC_PRINTF(1, 0);
static char *format_line(const char *format, va_list arguments, glong width)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_excerpt(text, width);
}

/* 0 where a line cannot be rewritten. */
static int terminal_width(void)
{
    struct winsize size;
    if (g_strcmp0(g_getenv("TERM"), "dumb") == 0 || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col > 2 * LABEL_WIDTH ? size.ws_col : 80;
}

void log_listen(LogListener *new_listener)
{
    listener = new_listener;
}

void log_detail(const char *type, const char *label, const char *text)
{
    if (listener)
        listener(type, label, text);
}

void log_progress_end(void)
{
    if (progress_is_shown)
        fputs("\r\033[K", stderr);
    progress_is_shown = false;
    next_progress = 0;
}

void log_step(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = format_line(format, arguments, 500);
    va_end(arguments);
    log_progress_end();
    if (listener)
        listener("step", label, line);
    else
        fprintf(stderr, "%-*s %s\n", LABEL_WIDTH, label, line);
}

void log_progress(const char *label, const char *format, ...)
{
    gint64 now = g_get_monotonic_time();
    if (now < next_progress)
        return;
    int width = listener ? 0 : terminal_width();
    next_progress = now + (listener ? LISTENER_INTERVAL
                           : width  ? TERMINAL_INTERVAL
                                    : FILE_INTERVAL);

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = format_line(format, arguments, width ? width - LABEL_WIDTH - 2 : 500);
    va_end(arguments);
    if (listener)
        listener("progress", label, line);
    else
        fprintf(stderr, width ? "\r\033[K%-*s %s" : "%-*s %s\n", LABEL_WIDTH, label, line);
    progress_is_shown = width > 0;
}
