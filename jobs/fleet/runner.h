/* Runs other machines' backtests: the gate, then the sandbox. `rbi worker` and `rbi executor`
 * differ only in how requests reach it. It reads no store, and writes no file. */
#pragma once

#include "execute/harness/python.h"
#include "execute/remote/message.h"
#include "jobs/fleet/bars_cache.h"

/* Takes `fields`, which may be NULL. Any thread may call it. */
typedef void RunnerLog(const char *event, json_t *fields);

typedef struct {
    const char *name; /* NULL for the host's */
    int slots;        /* backtests at once */
    RunnerLog *log;
} RunnerOptions;

typedef struct Runner Runner;

/* A slot's thread. It calls runner_do() with its `slot` until there is no more to do. */
typedef void SlotMain(int slot, void *user);

struct Runner {
    RunnerOptions options;
    json_t *identity; /* for answer_write() */
    Limits limits;    /* the most that a request gets */
    double grace;     /* for the work under way, once it is told to stop */
    BarsCache *cache;
    GPtrArray *threads;
    int failures[MOST_LANES]; /* of each slot's sandbox, in a row */
    GError *_Atomic fatal;
};

/* Free with runner_free(), which waits for the slots' threads. */
Runner *runner_new(const RunnerOptions *options, GError **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

const char *runner_name(const Runner *runner);

/* Starts no slot unless every layer of the sandbox holds. */
bool runner_start(Runner *runner, SlotMain *slot_main, void *user, GError **error);
void runner_join(Runner *runner);

/* Returns the answer, also for a strategy that failed. `bars` are the request's, from the cache. It
 * fails with ERROR_UNAVAILABLE if the fault is this machine's, or once `*stop` is set. */
GBytes *runner_do(Runner *runner, int slot, const JobRequest *job_request, GBytes *bars,
                  const atomic_bool *stop, GError **error);

/* Gives the first reason why it must stop. runner_do() gives one if the sandbox keeps failing. */
void runner_give_up(Runner *runner, const GError *cause);

/* Logs that it has stopped, or fails with that reason. */
bool runner_conclude(const Runner *runner, GError **error);

/* Returns the answer for a request that it did not run. */
GBytes *runner_refuse(const Runner *runner, const GError *cause);
