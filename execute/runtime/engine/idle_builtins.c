#include "execute/runtime/engine/idle_builtins.h"

#define BUILTIN(name)                                                                              \
    static bool name(const Builtin *builtin __attribute__((unused)),                               \
                     const Value *const *arguments, int count, Value *value)

static bool read_window(const Value *series, Window *window)
{
    if ((series->kind != IS_SERIES && series->kind != IS_PANDAS) || series->has_flags)
        return false;
    *window = (Window){series->first, length_of(series), series->stride};
    return true;
}

BUILTIN(length)
{
    if (count != 1)
        return false;
    if (arguments[0]->kind == IS_SERIES)
        return give(value, IS_INT, (double)length_of(arguments[0]));
    if (is_sequence(arguments[0]))
        return give(value, IS_INT, (double)PySequence_Fast_GET_SIZE(arguments[0]->object));
    return (arguments[0]->kind == IS_TIMES ||
            (arguments[0]->kind == IS_OBJECT && arguments[0]->object == data.object)) &&
           give(value, IS_INT, (double)data.bar + 1);
}

BUILTIN(absolute)
{
    return count == 1 && is_number(arguments[0]) &&
           give(value, arguments[0]->kind, fabs(arguments[0]->number));
}

static bool is_plain_number(const Value *const *arguments, int count)
{
    return count == 1 && (arguments[0]->kind == IS_INT || arguments[0]->kind == IS_FLOAT);
}

BUILTIN(to_int)
{
    return is_plain_number(arguments, count) &&
           give_int(value, (builtin->variant ? rint : trunc)(arguments[0]->number));
}

BUILTIN(to_float)
{
    return is_plain_number(arguments, count) && give(value, IS_FLOAT, arguments[0]->number);
}

BUILTIN(is_nan)
{
    return is_plain_number(arguments, count) &&
           give(value, IS_BOOL, isnan(arguments[0]->number) != 0);
}

/* pandas has another deviation. */
BUILTIN(summarise)
{
    Window window;
    return count == 1 &&
           (arguments[0]->kind != IS_PANDAS || builtin->variant != SUMMARY_DEVIATION) &&
           read_window(arguments[0], &window) &&
           give(value, IS_WRAPPED, window_summarise(window, builtin->variant)) &&
           !isnan(value->number);
}

/* Python's own max() and min(). */
BUILTIN(pick)
{
    Window window;
    if (count == 1)
        return arguments[0]->kind == IS_SERIES && read_window(arguments[0], &window) &&
               give(value, IS_FLOAT, window_summarise(window, builtin->variant)) &&
               !isnan(value->number);
    double sign = builtin->variant == SUMMARY_MAX ? 1 : -1;
    for (int i = 0; i < count; i++) {
        if (!is_number(arguments[i]))
            return false;
        if (i == 0 || sign * arguments[i]->number > sign * value->number)
            give_copy(value, arguments[i]);
    }
    return count > 0;
}

static inline bool read_last_two(const Value *series, double two[2])
{
    if (series->kind != IS_SERIES) {
        two[0] = two[1] = series->number;
        return is_plain_number(&series, 1);
    }
    Py_ssize_t count = length_of(series);
    for (int i = 0; i < 2 && count >= 2; i++)
        two[i] = series_at(series, count - 2 + i);
    return count >= 2;
}

BUILTIN(crossover)
{
    double own[2], other[2];
    return count == 2 && read_last_two(arguments[0], own) && read_last_two(arguments[1], other) &&
           give(value, IS_BOOL,
                (own[0] < other[0] && own[1] > other[1]) ||
                    (builtin->variant && other[0] < own[0] && other[1] > own[1]));
}

BUILTIN(to_pandas)
{
    if (count != 1 || arguments[0]->kind != IS_SERIES)
        return false;
    *value = *arguments[0];
    value->kind = IS_PANDAS;
    return true;
}

BUILTIN(has_attribute)
{
    PyObject *getter;
    if (count != 2 || arguments[0]->kind != IS_OBJECT || arguments[0]->object != idle.strategy ||
        !is_text(arguments[1]))
        return false;
    PyObject *name = arguments[1]->object;
    if (value_find_attribute(idle.strategy, name, value, &getter))
        return give(value, IS_BOOL, true);
    PyTypeObject *type = Py_TYPE(idle.strategy);
    return type->tp_getattro == PyObject_GenericGetAttr && !_PyType_Lookup(type, name) &&
           !PyDict_GetItem(idle.indicators, name) && give(value, IS_BOOL, false);
}

BUILTIN(print)
{
    bool is_plain = idle.is_quiet;
    for (int i = 0; i < count; i++)
        is_plain &= is_printable(arguments[i]);
    return is_plain && give(value, IS_NONE, 0);
}

static Builtin table[] = {
    {"builtins", "range"}, /* only a loop takes it */
    {"builtins", "len", length},
    {"builtins", "abs", absolute},
    {"builtins", "int", to_int},
    {"builtins", "round", to_int, true},
    {"builtins", "float", to_float},
    {"builtins", "max", pick, SUMMARY_MAX},
    {"builtins", "min", pick, SUMMARY_MIN},
    {"builtins", "hasattr", has_attribute},
    {"builtins", "print", print},
    {"math", "isnan", is_nan},
    {"numpy", "isnan", is_nan},
    {"pandas", "isna", is_nan},
    {"pandas", "Series", to_pandas},
    {"numpy", "max", summarise, SUMMARY_MAX},
    {"numpy", "min", summarise, SUMMARY_MIN},
    {"numpy", "sum", summarise, SUMMARY_SUM},
    {"numpy", "mean", summarise, SUMMARY_MEAN},
    {"numpy", "std", summarise, SUMMARY_DEVIATION},
    {"backtesting.lib", "crossover", crossover},
    {"backtesting.lib", "cross", crossover, true},
    {0},
};

bool builtins_load(void)
{
    for (Builtin *builtin = table; builtin->name; builtin++)
        if (!(builtin->object = builtin->object ?: imported(builtin->module, builtin->name)))
            return false;
    return true;
}

const Builtin *builtin_of(PyObject *object)
{
    for (const Builtin *builtin = table + 1; builtin->name; builtin++)
        if (builtin->object == object)
            return builtin;
    return NULL;
}

const Builtin *builtin_of_series(PyObject *method)
{
    for (const Builtin *builtin = table; builtin->name; builtin++)
        if (builtin->call == summarise &&
            PyUnicode_CompareWithASCIIString(method, builtin->name) == 0)
            return builtin;
    return NULL;
}

bool builtin_is_range(PyObject *object)
{
    return object == table->object;
}

bool builtin_is_crossover(const Builtin *builtin)
{
    return builtin->call == crossover && !builtin->variant;
}
