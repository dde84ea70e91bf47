/* A revision is a new run that starts from another's spec and code, and the user's words. */
#pragma once

#include "pipeline/run/run.h"

/* Whether `parent` can be revised with `words`. */
bool revision_check(const Run *parent, const char *words, GError **error);

/* Gives the new run what it starts from, and links it. */
bool revision_inherit(Run *run, const Run *parent, const char *words, GError **error);

/* Names `parent` as the run that the new one came from, and inherits nothing. */
void revision_link(Run *run, const Run *parent);
