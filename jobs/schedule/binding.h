/* What a schedule is bound to: approved code, and the parameters and settings of one backtest. */
#pragma once

#include "pipeline/run/run.h"
#include "results/result.h"

/* Returns the result that a new schedule follows, for the caller to free: the one with `number`,
 * or for 0 the latest, on `spec` if any is. Fails unless the run's code is approved. */
Result *binding_choose(const Run *run, const json_t *document, gint64 number, const char *spec,
                       GError **error);

/* Whether two results or entries have the same code, class, parameters and settings. */
bool binding_is_same(const json_t *one, const json_t *other);

/* Returns the entry's code, if it is still approved and passes the gate. */
GBytes *binding_read_code(const Run *run, const Schedule *entry, GError **error);

typedef struct {
    gint64 approved; /* when the code and its setup were both settled */
    gint64 since;    /* the last bar known then */
} Start;

/* Where the forward record of `result` begins. `bars` are those of `spec` now. */
Start binding_find_start(const Run *run, const json_t *document, const Result *result,
                         const char *spec, const Bars *bars);
