/* The limits on how a run may be asked for, at a terminal or over HTTP. */
#pragma once

#include <glib.h>

#define MOST_PARAMS 100
#define LONGEST_PARAM 1000
#define LONGEST_IDENTIFIER 200
#define MOST_REPAIRS 20
#define LAST_RESULT 1e9
#define LONGEST_TIME_LIMIT 604800.0

/* For a count with no limit of its own. A double holds every whole number up to it. */
#define LARGEST_COUNT G_GINT64_CONSTANT(1000000000000000)
