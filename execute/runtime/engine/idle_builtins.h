/* The functions that change nothing, and whose plain cases are known. */
#pragma once

#include "execute/runtime/engine/idle_value.h"

typedef struct Builtin {
    const char *module, *name;
    bool (*call)(const struct Builtin *builtin, const Value *const *arguments, int count,
                 Value *value);
    int variant;
    PyObject *object;
} Builtin;

bool builtins_load(void);

/* Each returns NULL for any other. */
const Builtin *builtin_of(PyObject *object);
const Builtin *builtin_of_series(PyObject *method);

bool builtin_is_range(PyObject *object);
bool builtin_is_crossover(const Builtin *builtin);
