/* While the server is busy, jobs give way to requests. At other times they do not, since a job with
 * a low priority would give way to everything else on the machine too. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Starts as zeros. */
typedef struct {
    gint64 time;
    guint64 requests;
} Traffic;

/* Lowers the priority of `child` and all below it, if many requests came since the last call. Call
 * it again and again while they work. */
void priority_adjust(pid_t child, Traffic *last);
