#include "base/decimal.h"

#include <math.h>

#define SHORT_DIGITS 15
#define FULL_DIGITS 17
#define MANTISSA_BITS 53

static guint64 power_of_ten(int exponent)
{
    guint64 power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* `value` times 10^`places`, rounded as printf() does: exactly, and a tie to the even number. */
static guint64 scale(double value, int places)
{
    int exponent;
    guint64 mantissa = (guint64)ldexp(frexp(value, &exponent), MANTISSA_BITS);
    int shift = MANTISSA_BITS - exponent;
    __uint128_t exact = (__uint128_t)mantissa * power_of_ten(places), half = 1ULL << (shift - 1);
    return (guint64)((exact + half - 1 + (exact >> shift & 1)) >> shift);
}

/* Amounts of money are in this range, where whole numbers do the work ten times as fast. */
static void append_plain(GString *text, double value)
{
    int places = SHORT_DIGITS;
    for (guint64 whole = (guint64)value; whole > 0; whole /= 10)
        places--;
    guint64 digits = scale(value, places);
    if ((double)digits / (double)power_of_ten(places) != value)
        digits = scale(value, places += FULL_DIGITS - SHORT_DIGITS);
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    char room[FULL_DIGITS + 2], *end = room + sizeof room, *at = end;
    for (; digits > 0; digits /= 10) {
        *--at = (char)('0' + digits % 10);
        if (--places == 0)
            *--at = '.';
    }
    g_string_append_len(text, at, end - at);
}

void decimal_append(GString *text, double value)
{
    if (fabs(value) >= 1 && fabs(value) < 1e14) {
        append_plain(value < 0 ? g_string_append_c(text, '-') : text, fabs(value));
        return;
    }
    char room[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(room, sizeof room, "%.15g", value), NULL) != value)
        g_ascii_dtostr(room, sizeof room, value);
    g_string_append(text, room);
}
