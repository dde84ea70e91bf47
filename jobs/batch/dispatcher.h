/* Gives a batch's entries to workers, and decides on each of their questions to the model. */
#pragma once

#include "jobs/batch/budget.h"
#include "jobs/batch/entries.h"
#include "jobs/batch/worker.h"

#define MOST_JOBS 64

typedef struct {
    Worker worker;
    Entry *entry; /* NULL while it is idle */
    bool is_computing, was_refused;
    gint64 wanted, held; /* tokens, for a question that waits and for one under way */
    gint64 likely, last_spent, started;
} Job;

typedef struct {
    GPtrArray *entries;
    const Setup *setup;
    int size;
    Budget budget;
    void (*on_end)(const Entry *entry, void *user);
    void *user;

    Job jobs[MOST_JOBS];
    char *stop;        /* why no more questions are asked; NULL while they are */
    const char *cause; /* of that: "budget", "model", "machine" or "interrupted" */
    bool is_halted;    /* nothing more is started, with a model or without */
    int refusals;      /* sources in a row that got no word from the model */
} Dispatcher;

/* Starts what can start, and handles what happens within `milliseconds`. Returns whether any work
 * is under way or still to start. */
bool dispatcher_step(Dispatcher *dispatcher, int milliseconds);

/* Starts nothing more. The first reason stands. */
void dispatcher_halt(Dispatcher *dispatcher, const char *cause, const char *message);

/* Kills the jobs at work; those that await an answer only with `even_asking`. */
void dispatcher_drop_jobs(Dispatcher *dispatcher, bool even_asking);

int dispatcher_count_asking(const Dispatcher *dispatcher);
int dispatcher_count_busy(const Dispatcher *dispatcher);

void dispatcher_clear(Dispatcher *dispatcher);
