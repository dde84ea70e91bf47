#include "market/stamp.h"

#include <string.h>

#include "market/cell.h"

#define HOUR 3600

/* How each month's name starts, in English, German, French, Spanish, Italian, Portuguese and
 * Dutch. */
static const struct {
    const char *start;
    int month;
} MONTHS[] = {
    {"jan", 1},  {"ene", 1},  {"gen", 1},  {"feb", 2},  {"fev", 2},  {"mar", 3},  {"mrz", 3},
    {"mrt", 3},  {"apr", 4},  {"avr", 4},  {"abr", 4},  {"may", 5},  {"mai", 5},  {"mag", 5},
    {"mei", 5},  {"jun", 6},  {"juin", 6}, {"giu", 6},  {"jul", 7},  {"juil", 7}, {"lug", 7},
    {"aug", 8},  {"aou", 8},  {"ago", 8},  {"sep", 9},  {"set", 9},  {"oct", 10}, {"okt", 10},
    {"ott", 10}, {"out", 10}, {"nov", 11}, {"dec", 12}, {"dez", 12}, {"dic", 12},
};

static const char *const WEEKDAYS[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun", NULL};
static const char *const ORDINALS[] = {"st", "nd", "rd", "th", NULL};
static const char *const UNITS[] = {"年", "月", "日", "년", "월", "일", NULL};

/* Not CST, IST or BST: each means several zones. */
static const struct {
    const char *name;
    int hours;
} ABBREVIATIONS[] = {
    {"Z", 0},    {"UTC", 0}, {"GMT", 0},  {"EST", -5}, {"EDT", -4}, {"PST", -8}, {"PDT", -7},
    {"CEST", 2}, {"CET", 1}, {"EEST", 3}, {"EET", 2},  {"MSK", 3},  {"JST", 9},
};

typedef struct {
    int value;
    int digits; /* 0 for a month's name */
} Field;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static Field take_number(const char **at, int most_digits)
{
    Field field = {0};
    for (; field.digits < most_digits && is_digit(**at); field.digits++, ++*at)
        field.value = field.value * 10 + (**at - '0');
    return field;
}

static bool take_word(const char **at, const char *word)
{
    if (g_ascii_tolower(**at) != g_ascii_tolower(*word) ||
        g_ascii_strncasecmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    return true;
}

static bool take_any(const char **at, const char *const *words)
{
    while (*words && !take_word(at, *words))
        words++;
    return *words != NULL;
}

static void skip_letters(const char **at)
{
    while (g_ascii_isalpha(**at))
        ++*at;
}

static void skip_spaces(const char **at)
{
    while (**at == ' ')
        ++*at;
}

static void skip_punctuation(const char **at)
{
    while (**at == '-' || **at == '/' || **at == '.' || **at == ',' || **at == ' ')
        ++*at;
}

static bool take_field(const char **at, Field *field)
{
    *field = take_number(at, 4);
    if (field->digits > 0) {
        if ((guchar) * *at > 'Z' && !take_any(at, ORDINALS))
            take_any(at, UNITS);
        return true;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(MONTHS); i++)
        if (take_word(at, MONTHS[i].start)) {
            skip_letters(at);
            field->value = MONTHS[i].month;
            return true;
        }
    return false;
}

/* Prices lie in the past, so a short year is the latest that is not beyond the next. */
static int full_year(int short_year)
{
    GDate today;
    g_date_clear(&today, 1);
    g_date_set_julian(&today, JULIAN_DAY_OF_1970 + g_get_real_time() / G_USEC_PER_SEC / 24 / HOUR);
    int latest = g_date_get_year(&today) + 1;
    return latest - (latest - short_year) % 100;
}

static bool set_date(Stamp *stamp, Field year, Field month, Field day)
{
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits < 1 ||
        day.digits > 2)
        return false;
    stamp->has_short_year = year.digits == 2;
    stamp->year = stamp->has_short_year ? full_year(year.value) : year.value;
    stamp->month = month.value;
    stamp->day = day.value;
    return g_date_valid_dmy(stamp->day, stamp->month, stamp->year);
}

static bool set_month(Stamp *stamp, Field year, Field month)
{
    bool is_valid = year.digits == 4 && set_date(stamp, year, month, (Field){1, 1});
    stamp->day = 0;
    return is_valid;
}

/* A long year in front, or a month's name, leaves no doubt. */
static DateOrder evident_order(const Field *fields, DateOrder given)
{
    if (fields[0].digits == 4)
        return ORDER_YMD;
    if (fields[0].digits == 0)
        return ORDER_MDY;
    if (fields[1].digits == 0)
        return given == ORDER_YMD && fields[2].digits == 2 ? ORDER_YMD : ORDER_DMY;
    return given;
}

/* 2014Q1, 2014-Q1 or Q1 2014 stands for the quarter's first month. */
static bool parse_quarter(const char *next, Stamp *stamp)
{
    Field year = take_number(&next, 4);
    skip_punctuation(&next);
    Field quarter = take_word(&next, "q") ? take_number(&next, 1) : (Field){0};
    skip_punctuation(&next);
    year = year.digits ? year : take_number(&next, 4);
    return !*next && quarter.value >= 1 && quarter.value <= 4 &&
           set_month(stamp, year, (Field){3 * quarter.value - 2, 2});
}

static bool take_date(const char **at, DateOrder order, Stamp *stamp)
{
    Field fields[3];
    if (!is_digit(**at) && take_any(at, WEEKDAYS)) {
        skip_letters(at);
        skip_punctuation(at);
    }
    if (!take_field(at, &fields[0]))
        return false;
    if (fields[0].digits == 4 && is_digit(**at) && is_digit((*at)[-1])) {
        Field month = take_number(at, 2), day = take_number(at, 2);
        return day.digits == 2 && set_date(stamp, fields[0], month, day);
    }
    skip_punctuation(at);
    bool follows_decimal_mark = (*at)[-1] == '.' || (*at)[-1] == ',';
    if (!take_field(at, &fields[1]))
        return false;
    /* 2024.10 is more likely a price than a month. */
    if (**at == '\0' && (!follows_decimal_mark || !fields[0].digits))
        return set_month(stamp, fields[0], fields[1]) || set_month(stamp, fields[1], fields[0]);
    skip_punctuation(at);
    if (!take_field(at, &fields[2]))
        return false;

    switch (evident_order(fields, order)) {
    case ORDER_DMY:
        return set_date(stamp, fields[2], fields[1], fields[0]);
    case ORDER_MDY:
        return set_date(stamp, fields[2], fields[0], fields[1]);
    case ORDER_YMD:
        return set_date(stamp, fields[0], fields[1], fields[2]);
    default:
        return false;
    }
}

static gint64 take_fraction(const char **at)
{
    if ((**at != '.' && **at != ',') || !is_digit((*at)[1]))
        return 0;
    ++*at;
    Field fraction = take_number(at, 9);
    for (; fraction.digits < 9; fraction.digits++)
        fraction.value *= 10;
    return fraction.value;
}

/* Takes the minutes or the seconds, if they are there. -1 if they are malformed. */
static int take_sixtieths(const char **at)
{
    if (**at != ':' && !is_digit(**at))
        return 0;
    *at += **at == ':';
    Field field = take_number(at, 2);
    return field.digits == 2 && field.value < 60 ? field.value : -1;
}

static bool take_clock(const char **at, Stamp *stamp)
{
    Field hour = take_number(at, 2);
    int minute = take_sixtieths(at);
    const char *seconds_start = *at;
    int second = take_sixtieths(at);
    gint64 fraction = *at > seconds_start ? take_fraction(at) : 0;

    const char *after = *at + (**at == '-');
    skip_spaces(&after);
    bool is_afternoon = *after && take_word(&after, "pm");
    /* America/New_York starts with "am" too. */
    if (is_afternoon || (*after && take_word(&after, "am") && !g_ascii_isalpha(*after))) {
        if (hour.value > 12)
            return false;
        hour.value = hour.value % 12 + (is_afternoon ? 12 : 0);
        *at = after;
    }
    stamp->has_clock = true;
    stamp->clock = (hour.value * HOUR + minute * 60 + second) * NANOSECONDS_PER_SECOND + fraction;
    return hour.digits > 0 && minute >= 0 && second >= 0 && stamp->clock <= NANOSECONDS_PER_DAY;
}

static bool is_zone_name(const char *text)
{
    const char *at = text;
    while (g_ascii_isalpha(*at) || (at > text && *at && strchr("/_-", *at)))
        at++;
    return *at == '\0' && at - text < ZONE_NAME_SIZE;
}

/* `at` must hold nothing but the zone, if any. */
static bool parse_zone(const char *at, Stamp *stamp)
{
    skip_spaces(&at);
    if (*at == '\0')
        return true;
    if (strchr(at, '/') && is_zone_name(at))
        return g_strlcpy(stamp->zone, at, sizeof stamp->zone) > 0;
    stamp->has_offset = true;
    for (gsize i = 0; g_ascii_isalpha(*at) && i < G_N_ELEMENTS(ABBREVIATIONS); i++)
        if (take_word(&at, ABBREVIATIONS[i].name)) {
            stamp->offset = ABBREVIATIONS[i].hours * HOUR;
            break;
        }
    if (*at != '+' && *at != '-')
        return *at == '\0';
    int sign = *at++ == '-' ? -1 : 1;
    Field hours = take_number(&at, 2);
    int minutes = take_sixtieths(&at);
    stamp->offset = sign * (hours.value * HOUR + minutes * 60);
    if (*at == '[' && g_str_has_suffix(at, "]")) { /* RFC 9557 */
        g_strlcpy(stamp->zone, at + 1, MIN(sizeof stamp->zone, strlen(at) - 1));
        at = is_zone_name(stamp->zone) ? "" : at;
    }
    /* Go and JavaScript name the zone after its offset. */
    return hours.digits > 0 && hours.value <= 14 && minutes >= 0 &&
           (*at == '\0' || (*at == ' ' && (g_ascii_isupper(at[1]) || at[1] == '(')));
}

static bool parse_stamp(const char *at, DateOrder order, Stamp *stamp)
{
    *stamp = (Stamp){0};
    const char *cell = at;
    if (!take_date(&at, order, stamp))
        return parse_quarter(cell, stamp);
    if (*at && strchr("Tt_,;.", *at))
        at++;
    skip_spaces(&at);
    return (!is_digit(*at) || take_clock(&at, stamp)) && parse_zone(at, stamp);
}

bool stamp_parse(const char *cell, DateOrder order, Stamp *stamp)
{
    if (parse_stamp(cell, order, stamp))
        return true;
    g_autofree char *folded = g_str_is_ascii(cell) ? NULL : cell_fold(cell);
    return folded && parse_stamp(folded, order, stamp);
}

bool stamp_is_valid(const char *cell, Stamp *stamp)
{
    return stamp_parse(cell, ORDER_DMY, stamp) || stamp_parse(cell, ORDER_MDY, stamp) ||
           stamp_parse(cell, ORDER_YMD, stamp);
}

bool stamp_parse_clock(const char *cell, Stamp *stamp)
{
    g_autofree char *folded = g_str_is_ascii(cell) ? NULL : cell_fold(cell);
    const char *at = folded ?: cell;
    return take_clock(&at, stamp) && parse_zone(at, stamp);
}

bool stamp_local_time(const Stamp *stamp, gint64 *time)
{
    if (stamp->year < FIRST_YEAR || stamp->year > LAST_YEAR)
        return false;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, MAX(stamp->day, 1), stamp->month, stamp->year);
    *time = ((gint64)g_date_get_julian(&date) - JULIAN_DAY_OF_1970) * NANOSECONDS_PER_DAY +
            stamp->clock;
    return true;
}

const Zone *stamp_find_zone(const char *name)
{
    Stamp stamp = {0};
    const Zone *zone = g_ascii_isalpha(*name) ? zone_named(name) : NULL;
    return !zone && parse_zone(name, &stamp) && stamp.has_offset ? zone_fixed(stamp.offset) : zone;
}
