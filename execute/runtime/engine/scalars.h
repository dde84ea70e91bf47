/* Arithmetic, comparison, rounding and formatting of single prices. numpy does most of these by way
 * of arrays. A result that could come with a floating-point warning is left to it. */
#pragma once

#include "execute/runtime/engine/arrays.h"

bool scalars_install(void);
