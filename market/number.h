/* Numbers as price files spell them: 1196.34, "1.196,34", $1,196.34, 6.07M, 1.2E+03, (0.5%). */
#pragma once

#include "base/error.h"

/* Gives the double nearest to `cell`, whose decimal mark is `decimal`: '.' or ','. Fails on
 * infinity, on NaN and on digits grouped in a way that does not fit the mark. */
bool number_parse(const char *cell, char decimal, double *value);

/* The same with a decimal point, or failing that a comma. */
bool number_parse_either(const char *cell, double *value);

/* Whether `cell` is a number with either mark. */
bool number_is_valid(const char *cell);
