/* One look at a schedule's data, and whatever follows from it. Nothing is stored. */
#pragma once

#include "jobs/schedule/draft.h"

/* Reads the data and, if it changed, runs the bound code on it. Adds to `draft` the new forward
 * record, result and events; leaves it as it was if there is nothing new. */
bool update_draft(const Run *run, Draft *draft, GError **error);
