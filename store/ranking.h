/* Whether a run's figures may be compared with those of other runs. */
#pragma once

#include "base/json.h"

typedef struct {
    const json_t *result;   /* the one that speaks for the run, borrowed; NULL if there is none */
    const char *grade;      /* "invalid", "no_evidence" or "worth_watching"; NULL if not judged */
    char failed_checks[48]; /* their names, as in "lookahead, audit" */
} Ranking;

/* `run` is as `rbi show --json` prints it. Its latest result speaks for it, or with `data` the
 * latest whose data's name contains that. A check that the same code failed on other data counts
 * too, since it is the code that cheats. */
Ranking ranking_of(const json_t *run, const char *data);

/* Whether `text`, which may be NULL, contains `part` in any case. */
bool ranking_text_contains(const char *text, const char *part);

bool result_is_scheduled(const json_t *result);
