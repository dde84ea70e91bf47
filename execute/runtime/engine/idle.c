#include "execute/runtime/engine/idle.h"

#include "execute/runtime/engine/account.h"
#include "execute/runtime/engine/idle_block.h"
#include "execute/runtime/engine/idle_builtins.h"
#include "execute/runtime/engine/idle_follow.h"

#define STEPS_A_BAR 4096

/* A strategy that acts on every bar would pay for each try, so tries get rarer as they fail. */
#define FREE_FAILURES 4
#define LONGEST_REST 32

/* A block costs as much as this many bars. After one that saves fewer, blocks get rarer too. */
#define BARS_FOR_A_BLOCK 6
#define LONGEST_WAIT 256

static Function *next;
static size_t next_epoch;
static int failures, rest, last_wait, wait_left;

bool idle_open(PyObject *strategy, PyObject *indicators, bool is_quiet)
{
    idle = (Idle){strategy,   PyObject_GenericGetDict(strategy, NULL),
                  indicators, {IS_OBJECT, .object = strategy},
                  is_quiet,   idle.epoch + 1};
    failures = rest = last_wait = wait_left = 0;
    return idle.attributes && builtins_load();
}

void idle_close(void)
{
    functions_forget();
    Py_CLEAR(idle.attributes);
}

static void release_held(void)
{
    while (idle.held_count > 0)
        Py_DECREF(idle.held[--idle.held_count]);
}

static bool follow_next(void)
{
    Value value;
    PyObject *getter;
    if (next_epoch != idle.epoch) {
        bool is_method = value_find_attribute(idle.strategy, names.next, &value, &getter) &&
                         !getter && value.kind == IS_METHOD;
        next = is_method ? function_of(value.object) : NULL;
        next_epoch = idle.epoch;
    }
    idle.steps = STEPS_A_BAR;
    bool has_ended = follow_call(next, &(const Value *){&idle.self}, 1, &value);
    release_held();
    return has_ended;
}

bool idle_is_bar(void)
{
    if (rest > 0) {
        rest--;
        return false;
    }
    idle.epoch += account.commission != NULL; /* the broker may have called it */
    if (follow_next()) {
        failures = 0;
        return true;
    }
    idle.epoch++;
    failures = Py_MIN(failures + 1, FREE_FAILURES + LONGEST_REST);
    rest = Py_MAX(failures - FREE_FAILURES, 0);
    return false;
}

void idle_pass_bars(Py_ssize_t stop)
{
    Broker *broker = account.broker;
    if (broker->has_carry || account.commission || wait_left-- > 0)
        return;
    Py_ssize_t first = data.bar, before;
    do {
        before = data.bar;
        idle.steps = STEPS_A_BAR;
        int count = before + LANES + 1 < stop ? block_count_idle(next) : 0;
        release_held();
        broker_coast(broker, before + 1 + count);
        data.bar = (Py_ssize_t)broker->bar;
    } while (data.bar == before + LANES);
    last_wait = data.bar - first < BARS_FOR_A_BLOCK ? Py_MIN(2 * last_wait + 1, LONGEST_WAIT) : 0;
    wait_left = last_wait;
}
