#include "base/setting_value.h"

#include <string.h>

#include "base/amount.h"
#include "base/message.h"
#include "base/request_limits.h"

bool settings_is_name(const char *text)
{
    return g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple("^\\w{1," G_STRINGIFY(LONGEST_IDENTIFIER) "}\\z", text, 0, 0);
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
    for (const Choice *choice = setting->choices; choice->word; choice++)
        if (g_ascii_strcasecmp(text, choice->word) == 0)
            return json_string(choice->word);
    g_autofree char *list = setting_list_choices(setting, ", ", " or ");
    return error_null(error, ERROR_INPUT, "give %s", list);
}

static json_t *read_spec(const char *text, GError **error)
{
    return *text ? json_string(text)
                 : error_null(error, ERROR_INPUT,
                              "give a file, an added name or a column of rates, in up to %d bytes",
                              LONGEST_SETTING);
}

static json_t *read_typed(const Setting *setting, const json_t *given, GError **error)
{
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

static bool is_within(const Setting *setting, double value)
{
    return value >= setting->least && value <= setting->most;
}

static bool is_text(const Setting *setting, const json_t *given)
{
    return json_is_string(given) && is_within(setting, (double)json_string_length(given));
}

static bool are_texts(const Setting *setting, const json_t *given)
{
    for (gsize i = 0; i < json_array_size(given); i++)
        if (!is_text(setting, json_array_get(given, i)))
            return false;
    return json_array_size(given) >= 1 && json_array_size(given) <= MOST_TEXTS;
}

static json_t *refuse_range(const Setting *setting, const char *kind, const char *unit,
                            GError **error)
{
    return error_null(error, ERROR_INPUT, "give %s %.15g to %.15g%s", kind, setting->least,
                      setting->most, unit);
}

json_t *setting_read(const Setting *setting, const json_t *given, GError **error)
{
    double number = json_number_value(given);
    switch (setting->kind) {
    case SETTING_SWITCH:
        return json_is_boolean(given) ? json_deep_copy(given)
                                      : error_null(error, ERROR_INPUT, "give true or false");
    case SETTING_PLAIN_NUMBER:
        return json_is_number(given) && is_within(setting, number)
                   ? json_real(number)
                   : refuse_number(setting, NULL, error);
    case SETTING_WHOLE_NUMBER:
        return json_is_integer(given) && is_within(setting, number)
                   ? json_deep_copy(given)
                   : refuse_range(setting, "a whole number from", "", error);
    case SETTING_CLASS_NAME:
        return settings_is_name(json_string_value(given) ?: "")
                   ? json_deep_copy(given)
                   : error_null(error, ERROR_INPUT,
                                "give the name of a class in the code, of up to %d characters",
                                LONGEST_IDENTIFIER);
    case SETTING_TEXT:
        return is_text(setting, given) ? json_deep_copy(given)
                                       : refuse_range(setting, "text of", " bytes", error);
    case SETTING_TEXTS:
        return are_texts(setting, given)
                   ? json_deep_copy(given)
                   : refuse_range(setting,
                                  "a list of up to " G_STRINGIFY(MOST_TEXTS) " texts, each of",
                                  " bytes", error);
    case SETTING_PARAMS:
        return json_is_object(given) && is_within(setting, (double)json_object_size(given))
                   ? json_deep_copy(given)
                   : refuse_range(setting, "an object of", " keys", error);
    case SETTING_GROUP:
        return json_is_object(given) ? json_deep_copy(given)
                                     : error_null(error, ERROR_INPUT, "give an object");
    default:
        return read_typed(setting, given, error);
    }
}
