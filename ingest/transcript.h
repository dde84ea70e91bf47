/* Captions become paragraphs, each starting with its time: "[1:05] ...". */
#pragma once

#include "base/warnings.h"

typedef struct Transcript Transcript;

/* Free with transcript_free(). */
Transcript *transcript_new(void);

void transcript_free(Transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)

/* Notes the classes that a WebVTT style sheet hides. */
void transcript_add_style(Transcript *transcript, const char *css);

/* Adds a caption shown from `start` to `end`, in seconds. `text` may hold tags and character
 * references. `line` is its place in the file. */
void transcript_add(Transcript *transcript, double start, double end, const char *text, gsize line);

/* Notes text of the file that no player shows. */
void transcript_leave_out(Transcript *transcript, const char *text, gsize line);

/* Returns the text. Free with g_free(). */
char *transcript_finish(Transcript *transcript, Warnings *warnings);
