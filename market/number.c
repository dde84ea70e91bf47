#include "market/number.h"

#include <math.h>
#include <string.h>

#include "market/cell.h"

#define EXACT_DIGITS 19 /* always fit in 64 bits */

static const struct {
    const char *suffix;
    int exponent;
} SCALES[] = {
    {"", 0}, {"%", 0}, {"K", 3}, {"k", 3}, {"M", 6}, {"B", 9}, {"T", 12},
};

static const guint64 POWERS_OF_TEN[EXACT_DIGITS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
};

/* Rounds once. Up to 2^53 both operands are exact doubles. Above, the integer quotient has at
 * least 64 bits, and its lowest records any remainder, which is all that rounding needs. */
static double divide_exactly(guint64 digits, guint64 power)
{
    if (digits <= G_GUINT64_CONSTANT(1) << 53)
        return (double)digits / (double)power;
    int shift = 64 + __builtin_clzll(digits);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    unsigned __int128 quotient = dividend / power;
    return ldexp((double)(quotient | (quotient * power != dividend)), -shift);
}

static const char *take_digits(const char *at, guint64 *digits)
{
    guint64 sum = *digits;
    for (; *at >= '0' && *at <= '9'; at++)
        sum = sum * 10 + (guint64)(*at - '0');
    *digits = sum;
    return at;
}

/* Nearly every cell is like 1196.34, and for those strtod() would take most of the time. */
static bool parse_plain(const char *cell, char decimal, double *value)
{
    guint64 digits = 0;
    const char *start = cell + (*cell == '-');
    const char *mark = take_digits(start, &digits);
    const char *fraction = mark + (*mark == decimal);
    const char *end = take_digits(fraction, &digits);
    gsize count = (mark - start) + (end - fraction);
    if (*end || count == 0 || count > EXACT_DIGITS)
        return false;
    double size = divide_exactly(digits, POWERS_OF_TEN[end - fraction]);
    *value = start == cell ? size : -size;
    return true;
}

static gsize count_digits(const char *at)
{
    return strspn(at, "0123456789");
}

/* Skips $, US$, R$ or a code such as USD, and the spaces around it. */
static const char *skip_currency(const char *at)
{
    at += strspn(at, " ");
    gsize letters = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (at[letters] == '$' && letters <= 2)
        at += letters + 1;
    else if (letters == 3)
        at += letters;
    return at + strspn(at, " ");
}

static const char *copy_sign(const char *at, GString *plain)
{
    if (*at == '-')
        g_string_append_c(plain, '-');
    return at + (*at == '-' || *at == '+');
}

static const char *copy_digits(const char *at, GString *plain)
{
    gsize count = count_digits(at);
    g_string_append_len(plain, at, (gssize)count);
    return at + count;
}

/* Groups are of three digits, or in India of two before the last. NULL for any other grouping. */
static const char *copy_whole_part(const char *start, char decimal, GString *plain)
{
    const char *at = copy_digits(start, plain);
    char grouping = *at;
    if (!grouping || grouping == decimal || !strchr(".,' ", grouping) || !g_ascii_isdigit(at[1]))
        return at;
    if (at == start || at - start > 3 || *start == '0')
        return NULL;
    gsize size = 0;
    while (*at == grouping && g_ascii_isdigit(at[1])) {
        bool follows_three = size == 3;
        size = count_digits(at + 1);
        if (size != 3 && (size != 2 || follows_three || grouping != ','))
            return NULL;
        at = copy_digits(at + 1, plain);
    }
    return size == 3 ? at : NULL;
}

/* Copies the exponent, or the one that a suffix stands for. Fails if anything else is left. */
static bool copy_exponent(const char *at, GString *plain)
{
    if (*at == 'e' || *at == 'E') {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        if (g_ascii_isdigit(*digits)) {
            g_string_append(plain, at);
            return digits[count_digits(digits)] == '\0';
        }
    }
    at = skip_currency(at);
    for (gsize i = 0; i < G_N_ELEMENTS(SCALES); i++)
        if (g_str_equal(at, SCALES[i].suffix)) {
            if (SCALES[i].exponent)
                g_string_append_printf(plain, "e%d", SCALES[i].exponent);
            return true;
        }
    return false;
}

/* Respells the number for strtod(), so that 4.19M is rounded once, as 4.19e6. */
static bool parse_decorated(char *text, char decimal, double *value)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *at = text;
    if (*at == '(' && g_str_has_suffix(text, ")")) {
        text[strlen(text) - 1] = '\0';
        g_string_append_c(plain, '-');
        at++;
    }
    at = copy_sign(skip_currency(copy_sign(at, plain)), plain);
    at = copy_whole_part(at, decimal, plain);
    if (at && *at == decimal)
        at = copy_digits(at + 1, g_string_append_c(plain, '.'));
    if (!at || !copy_exponent(at, plain))
        return false;
    char *end = NULL;
    *value = g_ascii_strtod(plain->str, &end);
    return end != plain->str && *end == '\0' && isfinite(*value);
}

bool number_parse(const char *cell, char decimal, double *value)
{
    if (parse_plain(cell, decimal, value))
        return true;
    if (!*cell)
        return false;
    g_autofree char *text = cell_fold(cell);
    return parse_decorated(text, decimal, value);
}

bool number_parse_either(const char *cell, double *value)
{
    return number_parse(cell, '.', value) || number_parse(cell, ',', value);
}

bool number_is_valid(const char *cell)
{
    return number_parse_either(cell, &(double){0});
}
