/* Turns the time cells of successive rows into times, and learns their zone. */
#pragma once

#include "base/warnings.h"
#include "market/options.h"

/* What a time that is only a number counts. */
typedef enum {
    COUNT_NONE,   /* nothing: times are dates, perhaps compact ones such as 20240131 */
    COUNT_EPOCH,  /* seconds to nanoseconds since 1970 */
    COUNT_SERIAL, /* days since 1900, as spreadsheets count */
} TimeCount;

typedef struct {
    TimeCount count;
    gint64 epoch_example; /* the largest near the top of the file, which sets the unit */
    DateOrder order;
    char decimal;
    bool is_intraday; /* so a date alone is a midnight whose time a spreadsheet left out */
    int clock_digits; /* 4 or 6 where a time of day is a number, whose leading zeros may be lost */
} TimeFormat;

typedef struct Times Times;

/* Both arguments must outlive the result. Free with times_free(). */
Times *times_new(const TimeFormat *format, const MarketOptions *options);

void times_free(Times *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Times, times_free)

/* `clock` is the cell with the time of day, or NULL if that has no column of its own. `*time` is
 * in UTC where the zone is known. */
bool times_read(Times *times, const char *cell, const char *clock, gint64 *time);

/* Whether the time last read may lie in the options' period. */
bool times_is_in_period(const Times *times);

/* Whether any year had two digits. */
bool times_had_short_years(const Times *times);

/* The clock that the rows were written on. market/dating.h settles the rest. */
Clock times_clock(const Times *times, const char *path, Warnings *warnings);
