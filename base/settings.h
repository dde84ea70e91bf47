/* The settings of a backtest. The flags, the API's fields and their checks all come from here. */
#pragma once

#include "base/json.h"

typedef enum {
    SETTING_NUMBER,
    SETTING_SWITCH,
    SETTING_CHOICE,
    SETTING_RATES,           /* a spec, as in market/data/rates.h */
    SETTING_NUMBER_OR_RATES, /* whichever it reads as */
} SettingKind;

/* What may stand beside a number. */
typedef enum {
    UNITS_NONE = 0,
    UNITS_MONEY = 1,    /* a currency's sign */
    UNITS_FRACTION = 2, /* % or bp */
    UNITS_PRICE = 4,    /* pips or points */
} Units;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the table
typedef struct {
    const char *name; /* its key in JSON; the flag has dashes */
    SettingKind kind;
    double least, most;
    Units units;
    const char *form; /* the value in a usage line; for a choice, its words */
    const char *label, *help;
    double neutral;     /* the number with which it changes nothing */
    bool is_in_library; /* backtesting.py can do it */
    bool is_of_data;    /* a name that is added keeps it */
} Setting;

#define SETTING_COUNT 15
#define LONGEST_SETTING 1000

/* As a choice or a spec, takes back what an earlier command or the data's name said. */
#define SETTING_NONE "none"

/* Ends with a NULL name. */
extern const Setting SETTINGS[SETTING_COUNT + 1];

/* NULL if there is none of that name. */
const Setting *setting_find(const char *name);

/* Returns the flag, without its leading dashes. Free with g_free(). */
char *setting_flag(const Setting *setting);

/* The key that stands for a flag in JSON. Borrowed. */
const char *setting_name_of_flag(const char *flag);

/* Returns `given`, which may be text as a person typed it, in the form that a request holds: a
 * real, a boolean, a word, a spec, or a distance such as "0.8pips". The error is only the advice,
 * for the caller to put the setting's name before. Free with json_decref(). */
json_t *setting_read(const Setting *setting, const json_t *given, GError **error);
