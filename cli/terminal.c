#include "cli/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "base/text.h"

static const int ENDINGS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static struct termios usual;

char *terminal_ask(const char *question, GError **error)
{
    g_autofree char *clean = text_clean(question, -1);
    fprintf(stderr, "%s: ", clean);
    g_autofree char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) >= 0)
        return g_strstrip(g_steal_pointer(&line));
    fputc('\n', stderr);
    return error_null(error, ERROR_INPUT,
                      "the input ended before an answer\nrun the command again");
}

static void restore_and_end(int number)
{
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual); /* half a secret must not reach the shell */
    raise(number);
}

char *terminal_ask_secret(const char *question, GError **error)
{
    bool is_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    struct termios silent = usual;
    silent.c_lflag = (silent.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    silent.c_cc[VSUSP] = _POSIX_VDISABLE; /* a shell would resume us with the echo on */

    struct sigaction before[G_N_ELEMENTS(ENDINGS)];
    struct sigaction ending = {.sa_handler = restore_and_end, .sa_flags = SA_RESETHAND};
    for (gsize i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        sigaction(ENDINGS[i], &ending, &before[i]);

    char *answer = NULL;
    if (is_terminal && tcsetattr(STDIN_FILENO, TCSANOW, &silent) == 0) {
        answer = terminal_ask(question, error);
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    } else {
        error_set(error, ERROR_INPUT,
                  "this terminal cannot hide what is typed\npipe it in instead");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        sigaction(ENDINGS[i], &before[i], NULL);
    return answer;
}
