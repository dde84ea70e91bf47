/* Moves the columns of market/flow_columns.h to bars that a script made, by resampling or dropping
 * rows.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t count; /* at least 2 */
    const int64_t *time;
    const double *open;
} Timeline;

typedef enum {
    FLOW_AMOUNT, /* adds up over a longer bar */
    FLOW_RATE,   /* holds until the next */
} FlowKind;

/* `values` has one for each of the `given` bars, and `moved` gets one for each of the `own`. */
void flows_move(const Timeline *given, const double *values, FlowKind kind, const Timeline *own,
                double *moved);
