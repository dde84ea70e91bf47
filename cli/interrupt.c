#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

static char advice[128];
static gsize advice_size;

/* The signal is raised again, so that a shell's loop stops too. */
static void advise(int number)
{
    G_GNUC_UNUSED ssize_t wrote = write(STDERR_FILENO, advice, advice_size);
    raise(number);
}

void interrupt_advise_resume(const char *run)
{
    struct sigaction before;
    if (sigaction(SIGINT, NULL, &before) != 0 || before.sa_handler != SIG_DFL)
        return;
    advice_size = g_snprintf(advice, sizeof advice,
                             "\nrbi: interrupted\n     continue with: rbi resume %.16s\n", run);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = advise, .sa_flags = SA_RESETHAND}, NULL);
}
