#include "execute/runtime/engine/view.h"

bool view_slice(View *view, Py_ssize_t length)
{
    OWNED end = PyLong_FromSsize_t(length);
    OWNED slice = end ? PySlice_New(NULL, end, NULL) : NULL;
    if (!slice)
        return false;
    bool is_array = PyArray_Check(view->whole);
    OWNED key = is_array ? PyTuple_Pack(2, Py_Ellipsis, slice) : Py_NewRef(slice);
    PyObject *shown = key ? PyObject_GetItem(view->whole, key) : NULL;
    if (!shown)
        return false;
    Py_XSETREF(view->shown, shown);
    view->length = length;
    view->edits = array_edits;
    if (is_array) {
        view->flags = PyArray_FLAGS((PyArrayObject *)shown);
        view->whole_flags = PyArray_FLAGS((PyArrayObject *)view->whole);
    }
    return true;
}
