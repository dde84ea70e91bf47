/* Numbers for people. */
#pragma once

#include "results/metrics/table.h"

#include <glib.h>

/* Text that needs no freeing. */
typedef struct {
    char text[40];
} Figure;

/* NaN becomes "-". */
Figure figure(FigureKind kind, double value);
