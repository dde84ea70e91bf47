/* The flags that `rbi worker` and `rbi executor` share. */
#pragma once

#include "jobs/fleet/runner.h"

extern const GOptionEntry RUNNER_OPTIONS[];

bool runner_options_read(RunnerOptions *options, GError **error);
