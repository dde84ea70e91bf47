/* Numbers as text that reads back exactly. */
#pragma once

#include <glib.h>

/* As "%.15g" where that is exact, so that 0.1 stays 0.1, and otherwise as "%.17g". */
void decimal_append(GString *text, double value);
