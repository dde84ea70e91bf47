/* The module `_engine`, which execute/runtime/_engine.pyi describes. It holds one backtest at a
 * time. */
#define IMPORTS_NUMPY
#include "execute/runtime/engine/data.h"
#include "execute/runtime/engine/fields.h"
#include "execute/runtime/engine/loop.h"
#include "execute/runtime/engine/orders.h"
#include "execute/runtime/engine/scalars.h"
#include "execute/runtime/engine/times.h"
#include "execute/runtime/engine/windows.h"

Names names;
PyObject *spare_scalars[SPARE_SCALARS];
unsigned next_spare_scalar;

PyObject *imported(const char *module, const char *name)
{
    OWNED found = Py_XNewRef(PyDict_GetItemString(PyImport_GetModuleDict(), module))
                      ?: PyImport_ImportModule(module);
    return found ? PyObject_GetAttrString(found, name) : NULL;
}

static PyObject *prepare(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return windows_install_crossover() ? Py_NewRef(Py_None) : NULL;
}

static PyObject *reset(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    times_reset();
    data_reset();
    fields_reset();
    account_reset();
    orders_reset();
    loop_report = (LoopReport){0};
    Py_RETURN_NONE;
}

/* The library's classes are changed once, and stay so for any later backtest. */
static bool install(PyObject *bars)
{
    static bool is_installed;
    is_installed =
        is_installed || (arrays_install() && data_install(Py_TYPE(bars)) && fields_install() &&
                         scalars_install() && windows_install() && loop_install(Py_TYPE(bars)));
    return is_installed;
}

static PyObject *start(PyObject *module, PyObject *first_bar)
{
    (void)module;
    size_t bar = PyLong_AsSize_t(first_bar);
    if (bar < 1 || bar > account.broker->market.count)
        return PyErr_Format(PyExc_ValueError, "an indicator is longer than the bars");
    broker_start(account.broker, bar);
    Py_RETURN_NONE;
}

static PyObject *step(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    bool is_alive = account_step();
    return PyErr_Occurred() ? NULL : PyBool_FromLong(is_alive);
}

static PyObject *run(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *bars, *prices;
    Loop loop;
    if (!PyArg_ParseTuple(arguments, "O(OO!)O!(nn)p", &loop.strategy, &bars, &PyTuple_Type, &prices,
                          &PyDict_Type, &loop.indicators, &loop.start, &loop.stop, &loop.is_quiet))
        return NULL;
    bool ok =
        install(bars) && data_open(bars, prices) && fields_open(loop.strategy) && loop_run(&loop);
    return ok ? Py_BuildValue("dni", loop_report.seconds_in_next, loop_report.idle_bars,
                              loop_report.has_handed_over)
              : NULL;
}

static PyMethodDef functions[] = {
    {"prepare", prepare, METH_NOARGS, NULL},
    {"reset", reset, METH_NOARGS, NULL},
    {"methods", orders_methods, METH_O, NULL},
    {"move_flow", account_move_flow, METH_VARARGS, NULL},
    {"open", account_open, METH_VARARGS, NULL},
    {"start", start, METH_O, NULL},
    {"step", step, METH_NOARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {"correct", account_correct, METH_VARARGS, NULL},
    {"corrections", account_corrections, METH_NOARGS, NULL},
    {"finish", account_finish, METH_NOARGS, NULL},
    {"log", orders_log, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_engine", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__engine(void); /* NOLINT: Python dictates the name */
PyMODINIT_FUNC PyInit__engine(void)  /* NOLINT */
{
    bool ok = PyArray_ImportNumPyAPI() == 0;
#define MAKE_NAME(field, text) ok = ok && (names.field = PyUnicode_InternFromString(text));
    NAMES(MAKE_NAME)
    OWNED module = ok ? PyModule_Create(&definition) : NULL;
    return module && fields_add_types(module) ? Py_NewRef(module) : NULL;
}
