/* What a strategy may not use, but code that rbi drops may hold. A user may run the original, so
 * nothing here starts a program of the script's choice, reaches a host of its choice, deletes a
 * file or evaluates text. What is not here rejects the script. */
#pragma once

#include "verify/checks/places.h"

typedef enum {
    EFFECT_SHOWS, /* draws, prints or saves, so no backtest depends on it */
    EFFECT_SETS,  /* the same, by an option that is harmless only if it is written out */
    EFFECT_READS, /* gives a value, on which a backtest could depend */
} Effect;

typedef struct {
    const char *module; /* NULL for methods */
    const char *names;  /* words, or NULL for all that start with a capital */
    Effect effect;
    Place place;
} Harmless;

/* The row for a whole dotted name, or for a method that saves or draws. NULL if there is none, or
 * for NULL. */
const Harmless *harmless_library(const char *library);
const Harmless *harmless_method(const char *name);

/* Whether charts, files or paths have a harmless method of this name. */
bool harmless_to_call(const char *name);

/* Whether to import the dotted name does nothing more than define it. */
bool harmless_to_import(const char *name);

/* Whether a yfinance Ticker's member only asks Yahoo about the symbol. */
bool harmless_of_ticker(const char *name);

/* Whether the attribute leads from a chart or a path to something that is not harmless. */
bool leads_to_harm(const char *name);
