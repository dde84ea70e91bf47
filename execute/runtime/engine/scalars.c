#include "execute/runtime/engine/scalars.h"

typedef struct {
    double left, right;
    PyArrayObject *like; /* the first that is an array, whose class the result takes */
} Operands;

#define MOST_DECIMALS 9
static const double POWERS_OF_TEN[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

static PyNumberMethods numpy_scalar;
static richcmpfunc numpy_compare;

static inline bool read_operand(PyObject *object, double *value, PyArrayObject **like)
{
    if (read_number(object, value))
        return true;
    PyArrayObject *array = is_library_array(object) ? as_doubles(object, 0) : NULL;
    if (array) {
        *value = *(double *)PyArray_DATA(array);
        *like = *like ?: array;
    }
    return array != NULL;
}

static inline bool read_operands(PyObject *left, PyObject *right, Operands *operands)
{
    operands->like = NULL;
    return read_operand(left, &operands->left, &operands->like) &&
           read_operand(right, &operands->right, &operands->like);
}

/* Defines `slot` for float64, and `slot`_of_array for the library's arrays. */
#define ARITHMETIC(slot, operator)                                                                 \
    static inline PyObject *try_##slot(PyObject *left, PyObject *right, binaryfunc otherwise)      \
    {                                                                                              \
        Operands operands;                                                                         \
        double result =                                                                            \
            read_operands(left, right, &operands) ? operands.left operator operands.right : 0;     \
        if (!isnormal(result))                                                                     \
            return otherwise(left, right);                                                         \
        return operands.like ? array_wrap_double(operands.like, result) : new_float64(result);     \
    }                                                                                              \
    static PyObject *slot(PyObject *left, PyObject *right)                                         \
    {                                                                                              \
        return try_##slot(left, right, numpy_scalar.slot);                                         \
    }                                                                                              \
    static PyObject *slot##_of_array(PyObject *left, PyObject *right)                              \
    {                                                                                              \
        return try_##slot(left, right, PyArray_Type.tp_as_number->slot);                           \
    }

ARITHMETIC(nb_add, +)
ARITHMETIC(nb_subtract, -)
ARITHMETIC(nb_multiply, *)
ARITHMETIC(nb_true_divide, /)

static bool holds(double left, int comparison, double right)
{
    switch (comparison) {
    case Py_LT:
        return left < right;
    case Py_LE:
        return left <= right;
    case Py_GT:
        return left > right;
    case Py_GE:
        return left >= right;
    default:
        return (left == right) == (comparison == Py_EQ);
    }
}

static PyObject *compare(PyObject *left, PyObject *right, int comparison)
{
    Operands operands;
    if (!read_operands(left, right, &operands))
        return (PyArray_Check(left) ? PyArray_Type.tp_richcompare : numpy_compare)(left, right,
                                                                                   comparison);
    bool result = holds(operands.left, comparison, operands.right);
    return operands.like ? array_wrap_bool(operands.like, result) : new_numpy_bool(result);
}

/* numpy rounds to decimals by scaling, and not as Python does. */
static PyObject *round_scalar(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    double value;
    Py_ssize_t decimals;
    if (count > 2 || keywords || !read_number(arguments[0], &value) || !isnormal(value))
        return DECLINED;
    if (count == 1)
        return PyLong_FromDouble(rint(value));
    /* A negative number of decimals reads as a huge one. */
    if (!read_position(arguments[1], PY_SSIZE_T_MAX, &decimals) || decimals > MOST_DECIMALS)
        return DECLINED;
    double result = rint(value * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
    return isfinite(result) ? new_float64(result) : DECLINED;
}

/* Takes ".2f" and ",.2f", with any one digit. */
static bool read_format(PyObject *format, bool *has_commas, int *decimals)
{
    if (!PyUnicode_CheckExact(format) || !PyUnicode_IS_COMPACT_ASCII(format))
        return false;
    const char *text = PyUnicode_DATA(format);
    *has_commas = text[0] == ',';
    if (PyUnicode_GET_LENGTH(format) != 3 + *has_commas)
        return false;
    text += *has_commas;
    *decimals = text[1] - '0';
    return text[0] == '.' && *decimals >= 0 && *decimals <= MOST_DECIMALS && text[2] == 'f';
}

/* Below 2^40 the scaled value is off by under 2^-13, which can only matter next to a tie. */
static PyObject *format_scalar(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    PyArrayObject *like = NULL;
    double value;
    bool has_commas;
    int decimals;
    if (count != 2 || keywords || !read_operand(arguments[0], &value, &like) ||
        !read_format(arguments[1], &has_commas, &decimals))
        return DECLINED;
    double scaled = fabs(value) * POWERS_OF_TEN[decimals], rounded = rint(scaled);
    if (!(scaled < 0x1p40) || fabs(scaled - rounded) > 0.499)
        return DECLINED;

    char text[32], *start = text + sizeof text;
    uint64_t digits = (uint64_t)rounded;
    for (int place = -decimals; digits > 0 || place <= 0; place++, digits /= 10) {
        if (place == 0 && decimals > 0)
            *--start = '.';
        if (has_commas && place > 0 && place % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + digits % 10);
    }
    if (signbit(value))
        *--start = '-';
    return PyUnicode_FromKindAndData(PyUnicode_1BYTE_KIND, start, text + sizeof text - start);
}

static PyObject *is_nan(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    double value;
    return count == 1 && !keywords && read_number(arguments[0], &value)
               ? new_numpy_bool(isnan(value))
               : DECLINED;
}

static void set_slots(PyTypeObject *type, const PyNumberMethods *slots)
{
    type->tp_as_number->nb_add = slots->nb_add;
    type->tp_as_number->nb_subtract = slots->nb_subtract;
    type->tp_as_number->nb_multiply = slots->nb_multiply;
    type->tp_as_number->nb_true_divide = slots->nb_true_divide;
    type->tp_richcompare = compare;
}

bool scalars_install(void)
{
    static const PyNumberMethods OF_SCALAR = {nb_add, nb_subtract, nb_multiply,
                                              .nb_true_divide = nb_true_divide};
    static const PyNumberMethods OF_ARRAY = {nb_add_of_array, nb_subtract_of_array,
                                             nb_multiply_of_array,
                                             .nb_true_divide = nb_true_divide_of_array};
    static const ShortcutRow SCALAR_ROWS[] = {
        {"__round__", .call = round_scalar}, {"__format__", .call = format_scalar}, {0}};
    static const ShortcutRow ARRAY_ROWS[] = {{"__format__", .call = format_scalar}, {0}};
    static const ShortcutRow NUMPY_ROWS[] = {{"isnan", .call = is_nan}, {0}};

    numpy_scalar = *PyDoubleArrType_Type.tp_as_number;
    numpy_compare = PyDoubleArrType_Type.tp_richcompare;
    set_slots(&PyDoubleArrType_Type, &OF_SCALAR);
    for (size_t i = 0; i < ARRAY_TYPES; i++)
        set_slots(array_types[i], &OF_ARRAY);
    return shortcuts_add((PyObject *)&PyDoubleArrType_Type, SCALAR_ROWS) &&
           shortcuts_add((PyObject *)array_types[0], ARRAY_ROWS) &&
           shortcuts_intercept("numpy", NUMPY_ROWS);
}
