/* What a request for code is told of the run's data, and whether that data can test the spec. */
#pragma once

#include "generate/prompt.h"
#include "pipeline/run/run.h"

typedef struct {
    Brief brief;
    char *spec; /* with the names of the symbols, columns and series; never a price */
} Briefing;

/* Free with briefing_free(). */
Briefing *briefing_new(const Run *run, GError **error);
void briefing_free(Briefing *briefing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Briefing, briefing_free)

/* As briefing_new(), but fails, saying what to supply, if the spec needs a universe, a series or a
 * column that the run lacks. Code written without it would test another strategy. */
Briefing *briefing_new_checked(const Run *run, GError **error);
