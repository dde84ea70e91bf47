#include "base/settings.h"

#include <string.h>

#include "base/amount.h"
#include "base/message.h"

#define MONEY(least, most) SETTING_NUMBER, least, most, UNITS_MONEY, "N"
#define FRACTION(least, most) SETTING_NUMBER, least, most, UNITS_FRACTION, "F"
#define DISTANCE(least, most) SETTING_NUMBER, least, most, UNITS_FRACTION | UNITS_PRICE, "F"
#define SWITCH SETTING_SWITCH, 0, 0, UNITS_NONE, NULL

const Setting SETTINGS[SETTING_COUNT + 1] = {
    {"cash", MONEY(0.01, 1e15), "Starting cash", "Starting cash (1000000)", .is_in_library = true},
    {"market", SETTING_CHOICE, 0, 0, UNITS_NONE, "stocks|crypto|fx|futures", "Market",
     "Use this market's usual costs and smallest size", .is_of_data = true},
    {"commission", FRACTION(-0.1, 0.0999), "Commission",
     "Charged on entry and on exit: 0.001, 0.1% or 10bp", .is_in_library = true,
     .is_of_data = true},
    {"fee_per_unit", MONEY(0, 1e6), "Fee per unit", "Money for each share or contract in a fill",
     .is_of_data = true},
    {"fee_per_order", MONEY(0, 1e6), "Fee per order", "Money for each fill", .is_in_library = true,
     .is_of_data = true},
    {"spread", DISTANCE(0, 0.1), "Spread", "Paid on each entry: 0.0001, 1bp, 0.8pips or 0.25points",
     .is_in_library = true, .is_of_data = true},
    {"slippage", DISTANCE(0, 0.1), "Slippage",
     "Moves each market or stop fill against you; units as --spread", .is_of_data = true},
    {"multiplier", SETTING_NUMBER, 1e-6, 1e9, UNITS_MONEY, "N", "Multiplier",
     "Money per point for one unit, such as 50 for ES (1)", .neutral = 1, .is_of_data = true},
    {"margin", FRACTION(0.001, 1), "Margin", "Share of a position that cash must cover (1)",
     .is_in_library = true, .is_of_data = true},
    {"borrow_rate", FRACTION(0, 1), "Borrow rate",
     "Paid a year on short positions and borrowed cash: 0.05 or 5%", .is_of_data = true},
    {"cash_rate", SETTING_NUMBER_OR_RATES, -0.1, 1, UNITS_FRACTION, "F|SPEC", "Cash rate",
     "Earned a year on cash: 4%, or a file, name or column of rates", .is_of_data = true},
    {"funding", SETTING_RATES, 0, 0, UNITS_NONE, "SPEC", "Funding rates",
     "A perpetual's funding rates: a file, a name or a column", .is_of_data = true},
    {"fractional", SWITCH, "Fractional units", "Trade parts of a unit", .is_in_library = true,
     .is_of_data = true},
    {"exclusive_orders", SWITCH, "One trade at a time", "Each new order closes the open trades",
     .is_in_library = true},
    {"trade_on_close", SWITCH, "Trade on close", "Fill market orders at the close just seen",
     .is_in_library = true},
    {NULL},
};

const Setting *setting_find(const char *name)
{
    for (const Setting *setting = SETTINGS; setting->name; setting++)
        if (g_str_equal(setting->name, name))
            return setting;
    return NULL;
}

char *setting_flag(const Setting *setting)
{
    return g_strdelimit(g_strdup(setting->name), "_", '-');
}

static json_t *refuse_number(const Setting *setting, const char *remark, GError **error)
{
    const char *others = setting->units & UNITS_PRICE      ? ", or one with %, bp, pips or points"
                         : setting->units & UNITS_FRACTION ? ", or one with % or bp"
                                                           : "";
    return error_null(error, ERROR_INPUT, "give a number from %.15g to %.15g%s%s%s", setting->least,
                      setting->most, others, remark ? "; " : "", remark ?: "");
}

static json_t *read_amount(const Setting *setting, Amount amount, GError **error)
{
    static const Units NEEDED[] = {
        [AMOUNT_PLAIN] = UNITS_NONE, [AMOUNT_MONEY] = UNITS_MONEY,  [AMOUNT_SHARE] = UNITS_FRACTION,
        [AMOUNT_PIPS] = UNITS_PRICE, [AMOUNT_POINTS] = UNITS_PRICE,
    };
    Units needed = NEEDED[amount.unit];
    if (needed && !(setting->units & needed))
        return refuse_number(
            setting,
            needed == UNITS_FRACTION ? "a share of the value is a " SETTING("commission")
            : needed == UNITS_PRICE
                ? "pips and points are for " SETTING("spread") " and " SETTING("slippage")
                : "a fee in money is a " SETTING("fee-per-order") " or a " SETTING("fee-per-unit"),
            error);
    /* How much is too much depends on the prices, which come later. */
    if (needed == UNITS_PRICE && amount.value >= 0)
        return json_sprintf("%.15g%s", amount.value,
                            amount.unit == AMOUNT_PIPS ? "pips" : "points");
    if (amount.value >= setting->least && amount.value <= setting->most)
        return json_real(amount.value);
    return refuse_number(setting, NULL, error);
}

static json_t *read_choice(const Setting *setting, const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit(setting->form, "|", -1);
    g_autofree char *lower = g_ascii_strdown(text, -1), *list = g_strjoinv(", ", words);
    if (g_strv_contains((const char *const *)words, lower) || g_str_equal(lower, SETTING_NONE))
        return json_string(lower);
    return error_null(error, ERROR_INPUT, "give %s or " SETTING_NONE, list);
}

static json_t *read_spec(const char *text, GError **error)
{
    return *text ? json_string(text)
                 : error_null(error, ERROR_INPUT,
                              "give a file, an added name or a column of rates, in up to %d bytes",
                              LONGEST_SETTING);
}

json_t *setting_read(const Setting *setting, const json_t *given, GError **error)
{
    if (setting->kind == SETTING_SWITCH)
        return json_is_boolean(given) ? json_boolean(json_is_true(given))
                                      : error_null(error, ERROR_INPUT, "give true or false");
    bool has_text = json_is_string(given) && json_string_length(given) <= LONGEST_SETTING;
    g_autofree char *text = g_strstrip(g_strdup(has_text ? json_string_value(given) : ""));
    if (setting->kind == SETTING_CHOICE)
        return read_choice(setting, text, error);
    if (setting->kind == SETTING_RATES)
        return read_spec(text, error);

    Amount amount = {json_number_value(given), AMOUNT_PLAIN};
    if (json_is_number(given) || amount_parse(text, &amount))
        return read_amount(setting, amount, error);
    if (setting->kind == SETTING_NUMBER_OR_RATES && *text)
        return read_spec(text, error);
    return refuse_number(setting, strchr(text, ',') ? "write it without commas" : NULL, error);
}

const char *setting_name_of_flag(const char *flag)
{
    g_autofree char *name = g_strdelimit(g_strdup(flag), "-", '_');
    const Setting *setting = setting_find(name);
    if (g_str_equal(flag, "param") || g_str_equal(flag, "stale-after"))
        return *flag == 'p' ? "params" : "stale_after";
    return setting ? setting->name : flag;
}
