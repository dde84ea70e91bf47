/* SIGTERM and Ctrl-C, for a command that serves until it is stopped. */
#pragma once

/* Call it before any thread starts, so that they reach only signals_wait(). Ignores SIGPIPE. */
void signals_hold(void);

/* Returns the signal's number, or 0 if none came in that time. */
int signals_wait(double seconds);
