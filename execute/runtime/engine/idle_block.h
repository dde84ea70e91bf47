/* Follows a function on many bars at once, to find how many of the next are idle. */
#pragma once

#include "execute/runtime/engine/idle_follow.h"

#define LANES 64
#define EACH_LANE(i) for (int(i) = 0; (i) < LANES; (i)++)

/* A bit for each bar. */
typedef uint64_t Mask;

/* What an expression gives on each bar. */
typedef struct {
    bool varies; /* if so, `same` has only the kind, which is IS_UNSET if only the truth is known */
    Value same;
    Mask is_true;     /* for IS_BOOL and IS_UNSET */
    double at[LANES]; /* for a number or a time */
} Lanes;

typedef struct {
    Frame frame; /* with those locals that do not vary */
    Lanes locals[MOST_LOCALS];
    Mask is_set[MOST_LOCALS];
    Mask failed; /* these bars are left to be followed one at a time */
} Block;

extern Block block;

/* Returns false. */
static inline bool block_fail(Mask bars)
{
    block.failed |= bars;
    return false;
}

/* idle_lanes.c. The values on bars outside `active` mean nothing. Where these return false, all the
 * active bars have failed. */
bool lanes_evaluate(Node *node, Mask active, Lanes *lanes);
bool lanes_find_truth(Node *node, Mask active, Mask *is_true);

/* idle_block.c. How many bars in a row after the present one, of LANES, `next` leaves idle if no
 * order fills and nothing is paid meanwhile. The data must have that many more. */
int block_count_idle(Function *next);
