#include "web/packed_column.h"

#include <math.h>

/* With no more, a zigzagged step is still exact in a double, as JavaScript needs. */
#define MOST_DIGITS 15
#define MOST_DECIMALS 30

static int finest_decimals(const double *values, gsize count, int digits)
{
    double largest = 0, exponents = 0, counted = 0;
    for (gsize i = 0; i < count; i++) {
        if (!isnormal(values[i]))
            continue;
        largest = MAX(largest, fabs(values[i]));
        exponents += ilogb(values[i]);
        counted++;
    }
    if (counted == 0)
        return 0;
    int typical = (int)floor(exponents / counted * log10(2)) + 1;
    int widest = (int)floor(log10(largest)) + 1;
    return MIN(MIN(digits - typical, MOST_DIGITS - widest), MOST_DECIMALS);
}

static void append_varint(GString *bytes, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(0x80 | (number & 0x7f)));
    g_string_append_c(bytes, (char)number);
}

/* Cents need no more than two decimals, however many digits were asked for. */
static int needed_decimals(const double *values, gsize count, int finest)
{
    double scale = pow(10, finest);
    gint64 divisor = G_GINT64_CONSTANT(1000000000000000);
    int spare = MOST_DIGITS;
    for (gsize i = 0; i < count && spare > 0; i++)
        for (; isfinite(values[i]) && llround(values[i] * scale) % divisor != 0; spare--)
            divisor /= 10;
    return finest - spare;
}

json_t *packed_column(const double *values, gsize count, int digits)
{
    int decimals = needed_decimals(values, count, finest_decimals(values, count, digits));
    double scale = pow(10, decimals);
    g_autoptr(GString) bytes = g_string_new(NULL);
    gint64 before = 0;
    for (gsize i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            append_varint(bytes, 0);
            continue;
        }
        gint64 step = llround(values[i] * scale) - before;
        append_varint(bytes, (guint64)(step < 0 ? -2 * step : 2 * step + 1));
        before += step;
    }
    g_autofree char *steps = g_base64_encode((const guchar *)bytes->str, bytes->len);
    return json_pack("{s:I, s:i, s:s}", "count", (json_int_t)count, "decimals", decimals, "steps",
                     steps);
}
