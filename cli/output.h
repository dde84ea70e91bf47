/* What commands print. All text is cleaned on its way, so it stays text. */
#pragma once

#include "base/warnings.h"

typedef enum {
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
} Style;

/* With JSON on, standard output holds one document, and text goes to standard error. */
void output_use_json(void);
bool output_is_json(void);
void output_json(const json_t *document);

/* Does that under --json, and returns whether it did. */
bool output_if_json(const json_t *document);

/* Sends text to standard error for a while: what the user is asked about must reach the terminal,
 * wherever the results go. */
void output_to_stderr(bool on);

void output_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* In colour on a terminal, unless NO_COLOR is set. */
void output_styled(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints `label` and `message` on standard error, with later lines indented under the first. */
void output_message(Style style, const char *label, const char *message);

/* Prints the message on standard error, and returns the exit status that it calls for. */
int output_error(const GError *error);

void output_warnings(const Warnings *warnings);
