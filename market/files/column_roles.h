/* What each column of a header holds, going by its name and by --columns. */
#pragma once

#include "market/bars.h"
#include "market/files/rows.h"

/* The first roles are the standard columns of bars.h. */
enum {
    ROLE_TIME = STANDARD_COLUMNS,
    ROLE_CLOCK, /* the time of day, where it stands apart from the date */
    ROLE_SYMBOL,
    ROLE_COUNT,
};

#define NO_COLUMN (-1)
#define PRICE_COLUMNS COLUMN_VOLUME

typedef struct {
    int columns[ROLE_COUNT]; /* NO_COLUMN where none is found */
    int rivals[ROLE_COUNT];  /* another column with as good a claim, or NO_COLUMN */
    bool is_volume_loose;    /* its name only holds the word */
    int prices_named;        /* how many of the four this row names: whether it is a header */
} Roles;

/* A pattern of the keys of rates that are published in percent: FRED's, and Yahoo's ^IRX. */
#define ROLE_PERCENT_SERIES                                                                        \
    "dtb\\d+(wk|yr)?|w?tb\\d+(ms|yr)|d?gs\\d+(mo?)?|dff|fedfunds|effr|sofr|sonia|iorb|ecbdfr|irx"

#define CHOICE_NONE "none"

/* The user's choices: for each role, a column's name or number, CHOICE_NONE, or NULL. */
typedef struct {
    char *columns[ROLE_COUNT];
    bool is_of_rates; /* one column, of rates or else the close, takes the role of every price */
} Choices;

/* Parses the value of --columns, which may be NULL. Free with choices_free(). */
Choices *choices_parse(const char *text, GError **error);

void choices_free(Choices *choices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choices, choices_free)

/* The time and the clock are set only if chosen, since "Time" can name either. */
Roles roles_find(const Row *header, const Choices *choices);

/* The role's word in --columns. */
const char *role_name(int role);

/* Whether `name` is a usual one for an interest rate or a funding rate. */
bool role_is_rate_name(const char *name);

/* Whether `name` is a usual one for a date or a time. */
bool role_is_time_name(const char *name);

/* The same for any role. */
bool role_has_name(int role, const char *name);

/* The column named for one of the DATE_PARTS, of which the year is 0, or NO_COLUMN. */
int role_find_date_part(const Row *header, int part);
