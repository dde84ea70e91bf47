/* How code inside the sandbox fails closed. Needs only libc. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static inline void require(bool ok, const char *step)
{
    if (!ok) {
        perror(step);
        _exit(126);
    }
}
