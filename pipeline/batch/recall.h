/* Only the store knows which run a source has, so a batch first makes up for one that was lost. */
#pragma once

#include "base/error.h"

/* Enters each batch's run that is on the disk and that the store does not list. */
bool recall_unlisted_runs(GError **error);
