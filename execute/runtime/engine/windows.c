#include "execute/runtime/engine/windows.h"

#define NO_IMPORT_UFUNC
#include <numpy/ufuncobject.h>

/* Past this, numpy's set-up costs little beside its work, which it does with vector instructions.
 */
#define LONGEST_WINDOW 1024

static PyUFuncGenericFunction numpy_add;

/* np.max(x) calls x.max(axis=None, out=None), and so on. */
static PyArrayObject *read_window(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        if (arguments[count + i] != Py_None || (keyword != names.axis && keyword != names.out))
            return NULL;
    }
    PyArrayObject *window = count == 1 ? as_doubles(arguments[0], 1) : NULL;
    return window && PyArray_DIM(window, 0) > 0 && PyArray_DIM(window, 0) <= LONGEST_WINDOW ? window
                                                                                            : NULL;
}

static Window window_of(PyArrayObject *array)
{
    return (Window){PyArray_DATA(array), PyArray_DIM(array, 0), PyArray_STRIDE(array, 0)};
}

static double value_at(Window window, Py_ssize_t position)
{
    return *(const double *)(window.first + position * window.stride);
}

/* The first of the highest values, or with a `sign` of -1 of the lowest. Returns -1 for a NaN. */
static Py_ssize_t find_extreme(Window window, double sign)
{
    Py_ssize_t found = 0;
    double extreme = sign * value_at(window, 0);
    for (Py_ssize_t i = 0; i < window.count; i++) {
        double value = sign * value_at(window, i);
        if (isnan(value))
            return -1;
        if (value > extreme) {
            extreme = value;
            found = i;
        }
    }
    return found;
}

/* Four at a time, since each comparison would wait for the last. A NaN shows in the sum.
 * Which of 0 and -0 it picks depends on the processor. */
static inline double extreme_of(Window window, double sign)
{
    double last = sign * value_at(window, window.count - 1), sums[4] = {0};
    double lanes[4] = {last, last, last, last};
    Py_ssize_t i = 0;
    for (; i + 4 <= window.count; i += 4)
#pragma GCC unroll 4
        for (Py_ssize_t lane = 0; lane < 4; lane++) {
            double value = sign * value_at(window, i + lane);
            sums[lane] += value;
            lanes[lane] = lanes[lane] > value ? lanes[lane] : value;
        }
    for (; i < window.count; i++) {
        double value = sign * value_at(window, i);
        sums[0] += value;
        lanes[0] = lanes[0] > value ? lanes[0] : value;
    }
    double extreme = Py_MAX(Py_MAX(lanes[0], lanes[1]), Py_MAX(lanes[2], lanes[3]));
    return isnan(sums[0] + sums[1] + sums[2] + sums[3]) || extreme == 0 ? NAN : sign * extreme;
}

static PyObject *extreme_position(PyArrayObject *window, double sign)
{
    Py_ssize_t found = window ? find_extreme(window_of(window), sign) : -1;
    if (found < 0)
        return DECLINED;
    OWNED type = (PyObject *)PyArray_DescrFromType(NPY_INTP);
    return PyArray_Scalar(&found, (PyArray_Descr *)type, NULL);
}

/* By numpy's own loop, which adds in pairs. */
static double add_up(void *values, npy_intp count, npy_intp stride)
{
    double sum = 0;
    numpy_add((char *[]){(char *)&sum, values, (char *)&sum}, &count, (npy_intp[]){0, stride, 0},
              NULL);
    return sum;
}

static double deviation_of(Window window, double mean)
{
    double squares[LONGEST_WINDOW];
    for (Py_ssize_t i = 0; i < window.count; i++) {
        double distance = value_at(window, i) - mean;
        squares[i] = distance * distance;
        if (distance != 0 && !isnormal(squares[i]))
            return NAN;
    }
    return sqrt(add_up(squares, window.count, sizeof *squares) / (double)window.count);
}

double window_summarise(Window window, Summary summary)
{
    if (window.count < 1 || window.count > LONGEST_WINDOW)
        return NAN;
    if (summary == SUMMARY_MAX || summary == SUMMARY_MIN)
        return summary == SUMMARY_MAX ? extreme_of(window, 1) : extreme_of(window, -1);
    double sum = window.stride > 0 ? add_up(window.first, window.count, window.stride) : NAN;
    double mean = sum / (double)window.count;
    double value = summary == SUMMARY_SUM    ? sum
                   : summary == SUMMARY_MEAN ? mean
                                             : deviation_of(window, mean);
    return isnormal(value) ? value : NAN;
}

static PyObject *summarise(PyArrayObject *window, Summary summary)
{
    double value = window ? window_summarise(window_of(window), summary) : NAN;
    return isnan(value) ? DECLINED : array_wrap_double(window, value);
}

#define OF_WINDOW(name, function, argument)                                                        \
    static PyObject *name(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)        \
    {                                                                                              \
        return function(read_window(arguments, count, keywords), argument);                        \
    }

OF_WINDOW(highest, summarise, SUMMARY_MAX)
OF_WINDOW(lowest, summarise, SUMMARY_MIN)
OF_WINDOW(where_highest, extreme_position, 1)
OF_WINDOW(where_lowest, extreme_position, -1)
OF_WINDOW(sum, summarise, SUMMARY_SUM)
OF_WINDOW(mean, summarise, SUMMARY_MEAN)
OF_WINDOW(deviation, summarise, SUMMARY_DEVIATION)

/* Python's max() and min(), of an array or of several numbers. */
static PyObject *pick(double sign, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    if (keywords)
        return DECLINED;
    if (count == 1) {
        PyArrayObject *window = as_doubles(arguments[0], 1);
        Py_ssize_t found =
            window && PyArray_DIM(window, 0) > 0 ? find_extreme(window_of(window), sign) : -1;
        return found >= 0 ? new_float64(double_at(window, found)) : DECLINED;
    }
    PyObject *found = arguments[0];
    double extreme = 0, value;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!read_number(arguments[i], &value))
            return DECLINED;
        if (i == 0 || sign * value > extreme) {
            extreme = sign * value;
            found = arguments[i];
        }
    }
    return Py_NewRef(found);
}

static PyObject *pick_highest(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return pick(1, arguments, count, keywords);
}

static PyObject *pick_lowest(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    return pick(-1, arguments, count, keywords);
}

static bool read_last_two(PyObject *series, double *before, double *now)
{
    PyArrayObject *array = as_doubles(series, 1);
    if (array && PyArray_DIM(array, 0) >= 2) {
        *before = double_at(array, PyArray_DIM(array, 0) - 2);
        *now = double_at(array, PyArray_DIM(array, 0) - 1);
        return true;
    }
    return read_number(series, before) && read_number(series, now);
}

static PyObject *crossover(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    double before[2], now[2];
    if (count != 2 || keywords || !(PyArray_Check(arguments[0]) || PyArray_Check(arguments[1])) ||
        !read_last_two(arguments[0], &before[0], &now[0]) ||
        !read_last_two(arguments[1], &before[1], &now[1]))
        return DECLINED;
    return new_numpy_bool(before[0] < before[1] && now[0] > now[1]);
}

bool windows_install_crossover(void)
{
    static const ShortcutRow ROWS[] = {{"crossover", .call = crossover}, {0}};
    OWNED module = PyImport_ImportModule("backtesting.lib");
    return shortcuts_add(module, ROWS);
}

static bool find_numpy_add(void)
{
    const PyUFuncObject *add = (PyUFuncObject *)imported("numpy", "add");
    for (int i = 0; add && i < add->ntypes; i++)
        if (add->types[i * add->nargs] == NPY_DOUBLE)
            numpy_add = add->functions[i];
    if (add && !numpy_add)
        PyErr_SetString(PyExc_SystemError, "numpy has no loop that adds doubles");
    return numpy_add != NULL;
}

bool windows_install(void)
{
    static const ShortcutRow ROWS[] = {
        {"max", .call = highest},
        {"min", .call = lowest},
        {"argmax", .call = where_highest},
        {"argmin", .call = where_lowest},
        {"sum", .call = sum},
        {"mean", .call = mean},
        {"std", .call = deviation},
        {0},
    };
    static const ShortcutRow BUILTIN_ROWS[] = {
        {"max", .call = pick_highest}, {"min", .call = pick_lowest}, {0}};
    return find_numpy_add() && shortcuts_add((PyObject *)array_types[0], ROWS) &&
           shortcuts_intercept("numpy", ROWS) && shortcuts_intercept("builtins", BUILTIN_ROWS);
}
