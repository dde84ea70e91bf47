/* The little HTML that Markdown and captions share. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char name[16]; /* in lower case */
    bool is_closing;
    bool is_tangled; /* too many "<" lie in its quotes to read on, so it may hide anything */
    const char *attributes, *end; /* `end` follows the ">" */
} Tag;

/* Whether a tag starts at `at`. */
bool markup_read_tag(const char *at, Tag *tag);

/* Returns what follows the element that `opening` starts: the end of the text, if it never ends. */
const char *markup_skip_element(const Tag *opening);

/* Whether CSS or HTML attributes make text unseen on any background. */
bool markup_style_hides(const char *style);

/* If a character reference such as "&amp;" starts at `at`, appends its character to `text`.
 * Otherwise appends the one byte. Returns what follows. */
const char *markup_copy_character(const char *at, GString *text);
