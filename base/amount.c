#include "base/amount.h"

#include <math.h>

#define CURRENCY "[a-z]{0,2}\\p{Sc}|usdt?|eur|gbp|jpy|chf"

/* Its groups are a currency, the number, its exponent, and a unit. */
#define AMOUNT                                                                                     \
    "^\\s*(" CURRENCY ")?\\s*(?![-+]?[1-9]\\d{0,2},\\d{3}(?!\\d))"                                 \
    "([-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+))(?:e([-+]?[0-9]{1,3}))?\\s*(.*?)\\s*\\z"

static const struct {
    const char *pattern;
    AmountUnit unit;
    int exponent;
} UNITS[] = {
    {"^$", AMOUNT_PLAIN, 0},
    {"^(" CURRENCY ")$", AMOUNT_MONEY, 0},
    {"^(%|pct|per ?cent)$", AMOUNT_SHARE, -2},
    {"^(bps?|basis ?points?)$", AMOUNT_SHARE, -4},
    {"^pips?$", AMOUNT_PIPS, 0},
    {"^(points?|pts?)$", AMOUNT_POINTS, 0},
};

bool amount_parse(const char *text, Amount *amount)
{
    g_autoptr(GRegex) pattern = g_regex_new(AMOUNT, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return false;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *currency = parts[1], *number = g_strdelimit(parts[2], ",", '.'), *unit = parts[4];
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS) && !(*currency && *unit); i++) {
        if (!g_regex_match_simple(UNITS[i].pattern, *unit ? unit : currency, G_REGEX_CASELESS, 0))
            continue;
        /* Rounded once, so that 5bp is the very number that 0.0005 is. */
        int exponent = (int)g_ascii_strtoll(parts[3], NULL, 10) + UNITS[i].exponent;
        g_autofree char *plain = g_strdup_printf("%se%d", number, exponent);
        *amount = (Amount){g_ascii_strtod(plain, NULL), UNITS[i].unit};
        return isfinite(amount->value);
    }
    return false;
}
