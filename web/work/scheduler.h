/* Threads that find the schedules which are due, and give each to a child process. */
#pragma once

/* A tick that takes more than `tick_seconds` fails. */
void scheduler_start(double tick_seconds);

/* No tick starts after this. */
void scheduler_wind_down(void);

/* Waits for those under way, which children_end_at() cuts short. They stay due. */
void scheduler_join(void);
