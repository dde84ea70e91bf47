/* Tokens that parallel questions share. Each question under way holds the most that it can cost,
 * and the next starts only while that leaves something. So one question, at most, overshoots. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 limit; /* G_MAXINT64 for none */
    gint64 spent, held;
} Budget;

static inline bool budget_is_spent(const Budget *budget)
{
    return budget->spent >= budget->limit;
}

/* Returns false if the question must wait for others to end, or the budget is spent. */
static inline bool budget_hold(Budget *budget, gint64 most)
{
    if (budget->spent + budget->held >= budget->limit)
        return false;
    budget->held += most;
    return true;
}

static inline void budget_settle(Budget *budget, gint64 held, gint64 spent)
{
    budget->held -= held;
    budget->spent += spent;
}
