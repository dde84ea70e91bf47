/* Ctrl-C, while a command works on one run. */
#pragma once

/* From now on, Ctrl-C says how to go on with this run, and then ends rbi as it otherwise would. */
void interrupt_advise_resume(const char *run);
