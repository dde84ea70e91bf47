/* The library's arrays stay its own classes, and real numpy arrays. These make them cheap. */
#pragma once

#include "execute/runtime/engine/shortcut.h"

/* _Array, and its subclass _Indicator. */
#define ARRAY_TYPES 2
extern PyTypeObject *array_types[ARRAY_TYPES];

/* Goes up whenever an attribute of such an array is set. */
extern size_t array_edits;

bool arrays_install(void);

static inline bool is_library_array(PyObject *object)
{
    return Py_IS_TYPE(object, array_types[0]) || Py_IS_TYPE(object, array_types[1]);
}

/* Returns `object` if it is a library's or a plain array of float64 with that many dimensions. */
static inline PyArrayObject *as_doubles(PyObject *object, int dimensions)
{
    PyArrayObject *array = (PyArrayObject *)object;
    return (is_library_array(object) || PyArray_CheckExact(object)) &&
                   PyArray_NDIM(array) == dimensions && PyArray_TYPE(array) == NPY_DOUBLE &&
                   PyArray_ISBEHAVED_RO(array)
               ? array
               : NULL;
}

static inline double double_at(PyArrayObject *array, Py_ssize_t position)
{
    return *(double *)PyArray_GETPTR1(array, position);
}

/* What a ufunc makes of one value, given the array `like`: a scalar if that is a plain array, and
 * else one of its class without dimensions. */
PyObject *array_wrap_double(PyArrayObject *like, double value);
PyObject *array_wrap_bool(PyArrayObject *like, npy_bool value);
