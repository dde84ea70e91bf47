/* What the first cells of a column hold. */
#pragma once

#include "market/files/header.h"

#define SAMPLE_ROWS 200

/* What a column's first cells could be, from the least to the most exact time. */
typedef enum {
    HOLDS_OTHER,
    HOLDS_CLOCKS,
    HOLDS_SERIALS,
    HOLDS_DATES,
    HOLDS_MOMENTS,
    HOLDS_EPOCHS,
} Contents;

typedef struct {
    guint dates, moments, clocks; /* how many cells can be read as each */
    guint numbers, fractions, words;
    guint flags;              /* the words that say yes or no */
    guint percents;           /* the numbers that end in % */
    double smallest, largest; /* of the numbers, without their signs */
    double lowest;            /* with its sign, if that is below 0 */
    guint sign_changes;       /* from one number to the next */
    guint crossings_of_one;
} Profile;

/* Returns copies of the first rows under the header. Unless `columns` is NULL, each has a number in
 * one of those four. Free with g_ptr_array_unref(). */
GPtrArray *profile_take_sample(const Header *header, Rows *rows, const int *columns);

Profile profile_column(const GPtrArray *sample, int column);

Contents profile_contents(const Profile *profile);

/* Whether the numbers keep changing their sign, as no price does. */
bool profile_swings(const Profile *profile);

/* Whether the cell holds what Kenneth French's files write for a missing return. */
bool profile_is_missing_code(const char *cell);
