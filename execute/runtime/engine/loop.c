#include "execute/runtime/engine/loop.h"

#include "execute/runtime/engine/account.h"
#include "execute/runtime/engine/data.h"
#include "execute/runtime/engine/idle.h"
#include "execute/runtime/engine/view.h"

/* Reading the clock on every bar would slow a light strategy by a third. A prime keeps the sample
 * out of step with hours and days. */
#define TIMED_EVERY 61

LoopReport loop_report;

typedef struct {
    PyObject *name;
    View view;
    Py_ssize_t place;
} Indicator;

typedef struct {
    const Loop *loop;
    Indicator *indicators;
    Py_ssize_t indicator_count;
    PyObject *attributes; /* the strategy's */
    size_t calls;
} Progress;

static bool advance_indicators(const Progress *progress)
{
    for (Py_ssize_t i = 0; i < progress->indicator_count; i++) {
        Indicator *indicator = &progress->indicators[i];
        PyObject *name = indicator->name;
        View *view = &indicator->view;
        bool is_in_place = look_up(progress->attributes, name, &indicator->place) == view->shown;
        if (is_in_place && view_grow(view, data.bar + 1, 1))
            continue;
        if (!view_slice(view, data.bar + 1) ||
            PyObject_SetAttr(progress->loop->strategy, name, view->shown) != 0)
            return false;
    }
    return true;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool run_next(const Progress *progress)
{
    Py_ssize_t bar = data.bar;
    if (!idle_is_bar())
        return advance_indicators(progress) &&
               succeeded(PyObject_CallMethodNoArgs(progress->loop->strategy, names.next));
    idle_pass_bars(progress->loop->stop);
    loop_report.idle_bars += 1 + data.bar - bar;
    return true;
}

static bool run_strategy(Progress *progress)
{
    if (++progress->calls % TIMED_EVERY != 0)
        return run_next(progress);
    double before = now(), started = now();
    bool ok = run_next(progress);
    loop_report.seconds_in_next += TIMED_EVERY * (now() - started - (started - before));
    return ok;
}

static bool run_bars(Progress *progress)
{
    for (Py_ssize_t bar = progress->loop->start; bar < progress->loop->stop && shortcuts_are_on;
         bar = data.bar + 1) {
        data.bar = bar;
        if (!account_step())
            return !PyErr_Occurred();
        if (!run_strategy(progress))
            return false;
    }
    return true;
}

/* A copy of the data would miss all that only the engine knows, such as which bar this is. So the
 * library's own arrays serve the rest of the backtest. */
static PyObject *hand_over(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    (void)arguments, (void)count, (void)keywords;
    shortcuts_are_on = false;
    loop_report.has_handed_over = true;
    return succeeded(PyObject_CallMethod(data.object, "_set_length", "n", data.bar + 1)) ? DECLINED
                                                                                         : NULL;
}

bool loop_install(PyTypeObject *data_type)
{
    static const ShortcutRow ROWS[] = {{"__getstate__", .call = hand_over}, {0}};
    return shortcuts_add((PyObject *)data_type, ROWS);
}

bool loop_run(const Loop *loop)
{
    OWNED attributes = PyObject_GenericGetDict(loop->strategy, NULL);
    if (!attributes)
        return false;
    Progress progress = {loop,
                         PyMem_Calloc(PyDict_GET_SIZE(loop->indicators) + 1, sizeof(Indicator)), 0,
                         attributes};
    if (!progress.indicators)
        return PyErr_NoMemory();
    PyObject *name, *whole;
    for (Py_ssize_t at = 0; PyDict_Next(loop->indicators, &at, &name, &whole);)
        progress.indicators[progress.indicator_count++] = (Indicator){name, {.whole = whole}};

    shortcuts_are_on = true;
    bool has_finished =
        idle_open(loop->strategy, loop->indicators, loop->is_quiet) && run_bars(&progress);
    idle_close();
    shortcuts_are_on = false;
    for (Py_ssize_t i = 0; i < progress.indicator_count; i++)
        Py_XDECREF(progress.indicators[i].view.shown);
    PyMem_Free(progress.indicators);
    return has_finished;
}
