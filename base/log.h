/* Progress, on standard error. Lines are cleaned with text_clean(); details are not. */
#pragma once

#include <glib.h>

/* One lasting line, under a short label such as a stage's name. */
void log_step(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The state of slow work; call it as often as you like. A terminal gets one line that is
 * rewritten in place, and anything else a new line every 15 seconds. */
void log_progress(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What only a listener gets: a "stage" that is entered, with no text, or the next words of the
 * model's "reasoning" or "answer". */
void log_detail(const char *type, const char *label, const char *text);

/* Takes the place of standard error. `type` is one of those, "step" or "progress". */
typedef void LogListener(const char *type, const char *label, const char *text);
void log_listen(LogListener *listener);

/* Erases the progress line, before something else is printed. */
void log_progress_end(void);
