#include "base/signals.h"

#include <math.h>
#include <signal.h>

static sigset_t held;

void signals_hold(void)
{
    sigemptyset(&held);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGINT);
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    signal(SIGPIPE, SIG_IGN);
}

int signals_wait(double seconds)
{
    struct timespec time = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    int number = sigtimedwait(&held, NULL, &time);
    return number > 0 ? number : 0;
}
