/* What strategies ask of a window of bars: its highest, its lowest, its mean, a crossing. */
#pragma once

#include "execute/runtime/engine/arrays.h"

/* Scripts import crossover by name, so this must come before they run. */
bool windows_install_crossover(void);

bool windows_install(void);
