#include "execute/runtime/engine/loop.h"

#include "execute/runtime/engine/queue.h"
#include "execute/runtime/engine/view.h"

/* Reading the clock on every bar would slow a light strategy by a third. A prime keeps the sample
 * out of step with hours and days. */
#define TIMED_EVERY 17

Tally tally;

typedef struct {
    PyObject *name;
    View view;
    Py_ssize_t place;
} Indicator;

typedef struct {
    const Loop *loop;
    Indicator *indicators;
    Py_ssize_t indicator_count;
    bool may_cancel;
} Progress;

static bool advance_indicators(const Progress *progress)
{
    for (Py_ssize_t i = 0; i < progress->indicator_count; i++) {
        Indicator *indicator = &progress->indicators[i];
        PyObject *name = indicator->name;
        View *view = &indicator->view;
        bool is_in_place =
            look_up(broker.strategy_attributes, name, &indicator->place) == view->shown;
        if (is_in_place && view_grow(view, data.bar + 1, 1))
            continue;
        if (!view_slice(view, data.bar + 1) ||
            PyObject_SetAttr(broker.strategy, name, view->shown) != 0)
            return false;
    }
    return true;
}

static bool run_broker(Progress *progress)
{
    const Loop *loop = progress->loop;
    double equity, count;
    account_start_bar();
    if (queue_is_idle(progress->may_cancel ? &tally.cancelled : NULL) &&
        account_read_equity(&equity) && equity > 0) {
        *(double *)PyArray_GETPTR1(loop->equity, data.bar) = equity;
        return true;
    }
    queue_forget();
    if (!succeeded(PyObject_CallMethodNoArgs(broker.object, names.next)))
        return false;
    if (!progress->may_cancel && read_field(loop->watcher, names.cancelled, &count))
        progress->may_cancel = count >= (double)loop->warned;
    return true;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool run_strategy(void)
{
    if (data.bar % TIMED_EVERY != 0)
        return succeeded(PyObject_CallMethodNoArgs(broker.strategy, names.next));
    double before = now(), started = now();
    bool ok = succeeded(PyObject_CallMethodNoArgs(broker.strategy, names.next));
    tally.seconds_in_next += TIMED_EVERY * (now() - started - (started - before));
    return ok;
}

static bool run_bars(Progress *progress)
{
    for (Py_ssize_t bar = progress->loop->start; bar < progress->loop->stop && shortcuts_are_on;
         bar++) {
        data.bar = bar;
        if (!advance_indicators(progress) || !run_broker(progress) || !run_strategy())
            return false;
    }
    return true;
}

/* A copy of the data, or of a trade that leads to it, would miss all that only the engine knows,
 * such as which bar this is. So the library gets that, and the rest of the backtest. */
static PyObject *hand_over(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    (void)arguments, (void)count, (void)keywords;
    shortcuts_are_on = false;
    tally.has_handed_over = true;
    OWNED bar = PyLong_FromSsize_t(data.bar);
    return bar && PyObject_SetAttrString(broker.object, "_i", bar) == 0 && account_drop_caches() &&
                   succeeded(PyObject_CallMethod(data.object, "_set_length", "n", data.bar + 1))
               ? DECLINED
               : NULL;
}

bool loop_run(const Loop *loop)
{
    static const ShortcutRow ROWS[] = {{"__getstate__", .call = hand_over}, {0}};
    if (!shortcuts_add((PyObject *)Py_TYPE(data.object), ROWS))
        return false;
    Progress progress = {loop,
                         PyMem_Calloc(PyDict_GET_SIZE(loop->indicators) + 1, sizeof(Indicator))};
    if (!progress.indicators)
        return PyErr_NoMemory();
    PyObject *name, *whole;
    for (Py_ssize_t at = 0; PyDict_Next(loop->indicators, &at, &name, &whole);)
        progress.indicators[progress.indicator_count++] = (Indicator){name, {.whole = whole}};

    shortcuts_are_on = true;
    bool has_finished = run_bars(&progress);
    shortcuts_are_on = false;
    for (Py_ssize_t i = 0; i < progress.indicator_count; i++)
        Py_XDECREF(progress.indicators[i].view.shown);
    PyMem_Free(progress.indicators);
    return has_finished;
}
