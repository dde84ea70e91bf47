/* Schedules and their forward records, in the terminal. */
#pragma once

#include "base/json.h"

/* `schedule` is from a run's document, or from schedule_read(). */
void print_schedule(const json_t *schedule);

/* One line for each. */
void print_schedule_table(const json_t *schedules);

/* One line for each of `events`, in their order. */
void print_events(const json_t *events);
