/* The module `_engine`, which only execute/runtime/native.py calls. A process runs one backtest. */
#define IMPORTS_NUMPY
#include "execute/runtime/engine/fields.h"
#include "execute/runtime/engine/heap.h"
#include "execute/runtime/engine/loop.h"
#include "execute/runtime/engine/orders.h"
#include "execute/runtime/engine/scalars.h"
#include "execute/runtime/engine/windows.h"

Names names;
PyObject *spare_scalars[SPARE_SCALARS];
unsigned next_spare_scalar;

PyObject *imported(const char *module, const char *name)
{
    OWNED found = PyImport_ImportModule(module);
    return found ? PyObject_GetAttrString(found, name) : NULL;
}

static PyObject *prepare(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return windows_install_crossover() ? Py_NewRef(Py_None) : NULL;
}

static PyObject *run(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *strategy, *bars, *prices, *log;
    Py_ssize_t most_log_bytes;
    Loop loop;
    if (!PyArg_ParseTuple(arguments, "O(OO!)O!O!(OYnn)(nn)", &strategy, &bars, &PyTuple_Type,
                          &prices, &PyDict_Type, &loop.indicators, &PyArray_Type, &loop.equity,
                          &loop.watcher, &log, &most_log_bytes, &loop.warned, &loop.start,
                          &loop.stop))
        return NULL;
    bool ok = arrays_install() && data_install(bars, prices) && account_install(strategy) &&
              orders_install(log, most_log_bytes) && fields_install() && scalars_install() &&
              windows_install() && loop_run(&loop);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *bar(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyLong_FromSsize_t(data.bar);
}

static PyObject *read_tally(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return Py_BuildValue("ndO", tally.cancelled, tally.seconds_in_next,
                         tally.has_handed_over ? Py_True : Py_False);
}

static PyObject *tidy_heap(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    heap_tidy();
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"prepare", prepare, METH_NOARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {"bar", bar, METH_NOARGS, NULL},
    {"tally", read_tally, METH_NOARGS, NULL},
    {"tidy_heap", tidy_heap, METH_NOARGS, NULL},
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
    return ok ? PyModule_Create(&definition) : NULL;
}
