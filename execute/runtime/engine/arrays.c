#include "execute/runtime/engine/arrays.h"

PyTypeObject *array_types[ARRAY_TYPES];
size_t array_edits;

static inquiry library_is_true;

static PyObject *get_item(PyObject *self, PyObject *key)
{
    PyArrayObject *array = as_doubles(self, 1);
    Py_ssize_t position;
    return array && read_position(key, PyArray_DIM(array, 0), &position)
               ? new_float64(double_at(array, position))
               : PyArray_Type.tp_as_mapping->mp_subscript(self, key);
}

/* For iteration, which ends at the IndexError. */
static PyObject *get_position(PyObject *self, Py_ssize_t position)
{
    PyArrayObject *array = as_doubles(self, 1);
    if (array && position >= 0 && position < PyArray_DIM(array, 0))
        return new_float64(double_at(array, position));
    OWNED key = PyLong_FromSsize_t(position);
    return key ? get_item(self, key) : NULL;
}

/* The library's arrays are as true as their last value. */
static int is_true(PyObject *self)
{
    PyArrayObject *array = (PyArrayObject *)self;
    if (PyArray_NDIM(array) > 1 || PyArray_SIZE(array) == 0)
        return library_is_true(self);
    const char *last = PyArray_NDIM(array) ? PyArray_GETPTR1(array, PyArray_DIM(array, 0) - 1)
                                           : PyArray_DATA(array);
    if (PyArray_TYPE(array) == NPY_BOOL)
        return *last != 0;
    return as_doubles(self, PyArray_NDIM(array)) ? *(const double *)last != 0
                                                 : library_is_true(self);
}

/* A derived array has its source's name and options. Here it shares the dict that holds them. */
static PyObject *finalize(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    if (count != 2 || keywords || !is_library_array(arguments[0]) ||
        !is_library_array(arguments[1]))
        return DECLINED;
    OWNED attributes = PyObject_GenericGetDict(arguments[1], NULL);
    if (!attributes)
        return NULL;
    if (PyDict_GET_SIZE(attributes) != 2 || !PyDict_GetItem(attributes, names.name) ||
        !PyDict_GetItem(attributes, names.opts))
        return DECLINED;
    return PyObject_GenericSetDict(arguments[0], attributes, NULL) == 0 ? Py_NewRef(Py_None) : NULL;
}

static bool stop_sharing(PyObject *self)
{
    OWNED attributes = PyObject_GenericGetDict(self, NULL);
    if (!attributes || Py_REFCNT(attributes) == 2)
        return attributes != NULL;
    OWNED copy = PyDict_Copy(attributes);
    return copy && PyObject_GenericSetDict(self, copy, NULL) == 0;
}

static int set_attribute(PyObject *self, PyObject *name, PyObject *value)
{
    array_edits++;
    return stop_sharing(self) ? PyObject_GenericSetAttr(self, name, value) : -1;
}

/* As numpy makes it: a view, of the class of `like`, on a plain array. */
static PyObject *wrap(PyArrayObject *like, int type, const void *value, size_t size)
{
    PyArrayObject *plain = (PyArrayObject *)PyArray_SimpleNew(0, NULL, type);
    if (!plain)
        return NULL;
    memcpy(PyArray_DATA(plain), value, size);
    OWNED view = PyArray_NewFromDescr(Py_TYPE(like), PyArray_DescrFromType(type), 0, NULL, NULL,
                                      PyArray_DATA(plain), NPY_ARRAY_CARRAY, (PyObject *)like);
    if (!view)
        Py_DECREF(plain);
    return view && PyArray_SetBaseObject((PyArrayObject *)view, (PyObject *)plain) == 0
               ? Py_NewRef(view)
               : NULL;
}

PyObject *array_wrap_double(PyArrayObject *like, double value)
{
    return PyArray_CheckExact(like) ? new_float64(value)
                                    : wrap(like, NPY_DOUBLE, &value, sizeof value);
}

PyObject *array_wrap_bool(PyArrayObject *like, npy_bool value)
{
    return wrap(like, NPY_BOOL, &value, sizeof value);
}

bool arrays_install(void)
{
    static const ShortcutRow ROWS[] = {{"__array_finalize__", .call = finalize}, {0}};
    PyObject *array = imported("backtesting._util", "_Array");
    PyObject *indicator = array ? imported("backtesting._util", "_Indicator") : NULL;
    if (!indicator || !shortcuts_add(array, ROWS))
        return false;
    array_types[0] = (PyTypeObject *)array;
    array_types[1] = (PyTypeObject *)indicator;
    library_is_true = array_types[0]->tp_as_number->nb_bool;
    for (size_t i = 0; i < ARRAY_TYPES; i++) {
        array_types[i]->tp_as_mapping->mp_subscript = get_item;
        array_types[i]->tp_as_sequence->sq_item = get_position;
        array_types[i]->tp_as_number->nb_bool = is_true;
        array_types[i]->tp_setattro = set_attribute;
        PyType_Modified(array_types[i]);
    }
    return true;
}
