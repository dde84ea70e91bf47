/* The start of a column or an indicator, as far as the current bar.
 *
 * The library slices a new array for every bar. A view grows its last one instead, if nobody could
 * tell: no one else holds it, and it has not been altered. So an array that a strategy keeps from
 * an earlier bar keeps its length. */
#pragma once

#include "execute/runtime/engine/arrays.h"

typedef struct {
    PyObject *whole;
    PyObject *shown; /* whole[..., :length], or NULL */
    Py_ssize_t length;
    size_t edits; /* these three are as they were when `shown` was sliced */
    int flags, whole_flags;
} View;

bool view_slice(View *view, Py_ssize_t length);

/* `holders` is how many references to `shown`, beside the view's, are about to be replaced. */
static inline bool view_grow(View *view, Py_ssize_t length, Py_ssize_t holders)
{
    PyArrayObject *shown = (PyArrayObject *)view->shown, *whole = (PyArrayObject *)view->whole;
    if (!shown || Py_REFCNT(shown) != 1 + holders || view->edits != array_edits ||
        !is_library_array(view->shown) || ((PyArrayObject_fields *)shown)->weakreflist)
        return false;
    int last = PyArray_NDIM(shown) - 1;
    /* A slice of all of an array can have other flags. */
    if (last != PyArray_NDIM(whole) - 1 || PyArray_DIM(shown, last) != view->length ||
        length >= PyArray_DIM(whole, last) || PyArray_FLAGS(shown) != view->flags ||
        PyArray_FLAGS(whole) != view->whole_flags)
        return false;
    PyArray_DIMS(shown)[last] = view->length = length;
    return true;
}
