/* CPython and numpy, as every file of the native engine uses them. docs/develop/performance.md says
 * how the engine works. A function that fails returns NULL or false, with a Python exception set.
 */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL engine_numpy
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

#include <math.h>
#include <stdbool.h>

/* A reference that releases itself: `OWNED object = PyObject_GetAttr(...)`. */
#define OWNED __attribute__((cleanup(release))) PyObject *

static inline void release(PyObject **object)
{
    Py_XDECREF(*object);
}

/* For a call that is made for its effect. */
static inline bool succeeded(PyObject *result)
{
    Py_XDECREF(result);
    return result != NULL;
}

/* Attribute names, made once. Some are private to backtesting.py 0.6.6, which is pinned. */
#define NAMES(X)                                                                                   \
    X(next, "next")                                                                                \
    X(name, "name")                                                                                \
    X(opts, "_opts")                                                                               \
    X(data, "_data")                                                                               \
    X(length, "_Data__len")                                                                        \
    X(index, "__index")                                                                            \
    X(size, "size")                                                                                \
    X(units, "units")                                                                              \
    X(limit, "limit")                                                                              \
    X(stop, "stop")                                                                                \
    X(sl, "sl")                                                                                    \
    X(tp, "tp")                                                                                    \
    X(tag, "tag")                                                                                  \
    X(at, "at")                                                                                    \
    X(portion, "portion")                                                                          \
    X(weight, "weight")                                                                            \
    X(axis, "axis")                                                                                \
    X(out, "out")                                                                                  \
    X(hour, "hour")                                                                                \
    X(minute, "minute")                                                                            \
    X(dayofweek, "dayofweek")                                                                      \
    X(weekday, "weekday")                                                                          \
    X(df, "df")                                                                                    \
    X(s, "s")                                                                                      \
    X(iloc, "iloc")                                                                                \
    X(values, "values")                                                                            \
    X(rolling, "rolling")                                                                          \
    X(ewm, "ewm")

#define DECLARE_NAME(field, text) PyObject *field;
typedef struct {
    NAMES(DECLARE_NAME)
} Names;
extern Names names;

/* Returns `name` of the module `module`. It is kept for good, as the process runs one backtest. */
PyObject *imported(const char *module, const char *name);

/* Reads a float, a float64, or an int that a double holds exactly. Sets no exception. */
static inline bool read_number(PyObject *object, double *value)
{
    if (Py_IS_TYPE(object, &PyDoubleArrType_Type) || PyFloat_CheckExact(object)) {
        *value = PyFloat_AS_DOUBLE(object);
        return true;
    }
    if (!PyLong_CheckExact(object))
        return false;
    int overflow;
    *value = (double)PyLong_AsLongAndOverflow(object, &overflow);
    return !overflow && fabs(*value) < 0x1p53;
}

/* Most scalars are dropped at once, so recent ones are used again when nobody else holds them. */
#define SPARE_SCALARS 16
extern PyObject *spare_scalars[SPARE_SCALARS];
extern unsigned next_spare_scalar;

static inline PyObject *new_float64(double value)
{
    PyObject **spare = &spare_scalars[next_spare_scalar++ % SPARE_SCALARS];
    if (!*spare || Py_REFCNT(*spare) > 1)
        Py_XSETREF(*spare, PyArrayScalar_New(Double));
    if (*spare)
        PyArrayScalar_VAL(*spare, Double) = value;
    return Py_XNewRef(*spare);
}

static inline PyObject *new_numpy_bool(bool value)
{
    return Py_NewRef(value ? PyArrayScalar_True : PyArrayScalar_False);
}

/* Reads an int as a position among `length` items, from the end if it is negative. */
static inline bool read_position(PyObject *key, Py_ssize_t length, Py_ssize_t *position)
{
    bool is_numpys = Py_IS_TYPE(key, &PyLongArrType_Type);
    if (!is_numpys && !PyLong_CheckExact(key))
        return false;
    int overflow = 0;
    long value =
        is_numpys ? PyArrayScalar_VAL(key, Long) : PyLong_AsLongAndOverflow(key, &overflow);
    *position = value < 0 ? value + length : value;
    return !overflow && *position >= 0 && *position < length;
}

/* Returns `dict[name]`, borrowed, or NULL. `*place` remembers where it was, which saves hashing. */
static inline PyObject *look_up(PyObject *dict, PyObject *name, Py_ssize_t *place)
{
    PyObject *key, *value;
    Py_ssize_t at = *place;
    if (PyDict_Next(dict, &at, &key, &value) && key == name)
        return value;
    for (*place = at = 0; PyDict_Next(dict, &at, &key, &value); *place = at)
        if (key == name)
            return value;
    return PyDict_GetItem(dict, name);
}
