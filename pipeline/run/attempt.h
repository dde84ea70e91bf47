/* Each version of a run's code is an attempt, with a verdict and an approval of its own. */
#pragma once

#include "pipeline/run/run.h"

bool attempt_add(Run *run, const char *origin, GBytes *code, GError **error);

/* The same, with the diff from `old` unless that is NULL. */
bool attempt_add_change(Run *run, const char *origin, GBytes *old, GBytes *code, GError **error);

/* If the user has edited the latest attempt's code, adds the edit as a new attempt. */
bool attempt_adopt_edit(Run *run, GError **error);

/* The latest attempt's origin. */
const char *attempt_origin(const Run *run);

/* Whether there is a working copy, and it holds other code than `sha256` names. */
bool attempt_working_copy_differs(const Run *run, const char *sha256);

bool attempt_write_working_copy(const Run *run, GBytes *code, GError **error);

/* Records the change from `old` to `new` as the file `name`. */
bool attempt_write_diff(Run *run, const char *name, GBytes *old, GBytes *new, GError **error);

/* Ends repairs for good: a rerun calls no model. */
void repair_close(Run *run);

/* Whether the attempt after this one is a repair of it. */
bool repair_followed(const Run *run, gsize attempt);

/* Whether the result was faulty, and a repair has since given one in its place. */
bool repair_has_replaced(const Run *run, gsize result_number);

gint64 repair_count(const Run *run);
