#include "market/files/column_roles.h"

#include <string.h>

#include "base/message.h"
#include "market/cell.h"

#define MOST_FAMILIES 20 /* a table of thousands of symbols has one for each */

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Names as cell_key() gives them, the best first. The first is also the word in --columns. */
static const char *const *const ROLE_NAMES[ROLE_COUNT] = {
    [COLUMN_OPEN] =
        NAMES("open", "openprice", "opening", "openingprice", "o", "first", "eroffnung", "eroffn",
              "erster", "ouverture", "ouv", "apertura", "abertura", "otwarcie", "откр", "открытие",
              "开盘", "开盘价", "始値", "시가", "開盤", "開盤價", "開盤指數", "acılıs", "mocua",
              "giamocua", "pembukaan", "oppning", "eroffnungskurs"),
    [COLUMN_HIGH] =
        NAMES("high", "highprice", "highest", "h", "hi", "max", "maximum", "hoch", "haut",
              "plushaut", "maximo", "maxima", "massimo", "hoog", "najwyzszy", "макс", "максимум",
              "最高", "最高价", "高値", "고가", "最高價", "最高指數", "yuksek", "caonhat",
              "giacaonhat", "tertinggi", "hogst", "tageshoch", "hochstkurs"),
    [COLUMN_LOW] = NAMES("low", "lowprice", "lowest", "l", "lo", "min", "minimum", "tief", "bas",
                         "plusbas", "minimo", "minima", "laag", "najnizszy", "мин", "минимум",
                         "最低", "最低价", "安値", "저가", "最低價", "最低指數", "dusuk",
                         "thapnhat", "giathapnhat", "terendah", "lagst", "tagestief", "tiefstkurs"),
    [COLUMN_CLOSE] = NAMES("close", "closeprice", "closing", "closingprice", "closelast",
                           "closeclosepriceadjustedforsplits", "c", "schluss", "schlusskurs",
                           "cloture", "cierre", "chiusura", "fechamento", "slot", "zamkniecie",
                           "закрытие", "收盘", "收盘价", "終値", "종가", "收盤", "收盤價",
                           "收盤指數", "kapanıs", "đongcua", "giađongcua", "stangning", "last",
                           "lastprice", "latest", "zuletzt", "dernier", "ultimo", "settle", "price",
                           "цена", "simdi", "terakhir", "현재가", "nav", "单位净值", "基準価額"),
    [COLUMN_VOLUME] =
        NAMES("volume", "vol", "v", "totalvolume", "basevolume", "realvolume", "sharestraded",
              "totaltradedquantity", "volumen", "volumi", "wolumen", "объем", "成交量", "出来高",
              "거래량", "成交股數", "hacim", "tickvol", "tickvolume"),
    [ROLE_TIME] =
        NAMES("time", "date", "datetime", "timestamp", "opentime", "timeopen", "unix", "unixtime",
              "unixtimestamp", "epoch", "ts", "t", "dt", "day", "gmttime", "localtime", "timeutc",
              "dateutc", "tradedate", "dtyyyymmdd", "starttime", "windowstart", "tsevent", "datum",
              "zeit", "uhrzeit", "heure", "fecha", "hora", "data", "ora", "czas", "дата", "время",
              "日期", "时间", "日付", "날짜", "일자", "時間", "交易日期", "年月日", "tarih", "ngay",
              "tanggal", "observationdate", "effectivedate", "fundingtime", "calctime",
              "fundingratetimestamp"),
    [ROLE_CLOCK] = NAMES("clock"),
    [ROLE_SYMBOL] = NAMES("symbol", "ticker", "instrument", "pair"),
};

/* A pattern of keys, each with any unit. */
#define RATE_NAME                                                                                  \
    "^((last|realized|realised)?funding(rate)?|(cash|interest|riskfree|tbill)?(rate|yield)|"       \
    "zins(satz)?|资金费率|" ROLE_PERCENT_SERIES ")(in)?(%|pct|percent|fraction|decimal|bps?)?$"

const char *role_name(int role)
{
    return ROLE_NAMES[role][0];
}

bool role_has_name(int role, const char *name)
{
    g_autofree char *key = cell_key(name);
    return g_strv_contains(ROLE_NAMES[role], key);
}

bool role_is_time_name(const char *name)
{
    return role_has_name(ROLE_TIME, name);
}

int role_find_date_part(const Row *header, int part)
{
    static const char *const PARTS[DATE_PARTS][10] = {
        {"year", "yr", "yyyy", "jahr", "annee", "ano", "anno", "年"},
        {"month", "mon", "mm", "monat", "mois", "mes", "mese", "月"},
        {"day", "dd", "tag", "jour", "dia", "giorno", "日"},
        {"hour"},
        {"minute"},
    };
    for (guint i = 0; i < header->count; i++) {
        g_autofree char *key = cell_key(header->cells[i]);
        if (g_strv_contains(PARTS[part], key))
            return (int)i;
    }
    return NO_COLUMN;
}

bool role_is_rate_name(const char *name)
{
    return cell_key_matches(name, RATE_NAME);
}

static bool add_choice(Choices *choices, const char *pair)
{
    g_auto(GStrv) sides = g_strsplit(pair, "=", 2);
    for (int role = 0; role < ROLE_COUNT && g_strv_length(sides) == 2; role++)
        if (g_ascii_strcasecmp(g_strstrip(sides[0]), role_name(role)) == 0) {
            g_free(choices->columns[role]);
            choices->columns[role] = g_strdup(g_strstrip(sides[1]));
            return sides[1][0] != '\0';
        }
    return false;
}

Choices *choices_parse(const char *text, GError **error)
{
    g_autoptr(Choices) choices = g_new0(Choices, 1);
    g_auto(GStrv) pairs = g_strsplit(text ?: "", ",", -1);
    for (int i = 0; pairs[i]; i++)
        if (!add_choice(choices, pairs[i])) {
            return error_null(
                error, ERROR_INPUT,
                SETTING("columns") " has \"%s\"\ngive ROLE=NAME or ROLE=NUMBER, where ROLE is "
                                   "time, clock, open, high, low, close, volume or symbol",
                EXCERPT(pairs[i], 40));
        }
    return g_steal_pointer(&choices);
}

void choices_free(Choices *choices)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        g_free(choices->columns[role]);
    g_free(choices);
}

static int find_key(GStrv keys, const char *key, int start)
{
    for (int i = start; keys[i]; i++)
        if (g_str_equal(keys[i], key))
            return i;
    return NO_COLUMN;
}

static void claim(Roles *roles, int role, GStrv keys, const char *key)
{
    int column = roles->columns[role] = find_key(keys, key, 0);
    roles->rivals[role] = column == NO_COLUMN ? NO_COLUMN : find_key(keys, key, column + 1);
}

static void claim_by_name(Roles *roles, int role, GStrv keys)
{
    for (const char *const *name = ROLE_NAMES[role]; *name && roles->columns[role] < 0; name++)
        claim(roles, role, keys, *name);
}

static int count_prices(const Roles *roles)
{
    int count = 0;
    for (int role = 0; role < PRICE_COLUMNS; role++)
        count += roles->columns[role] != NO_COLUMN;
    return count;
}

/* Finds a whole family such as AAPL.Open, AAPL.High, ... or Open (bid), High (bid), ... Asking
 * for all four keeps "Open Interest" and "Prev Close" out. */
static void claim_family(Roles *roles, GStrv keys)
{
    for (int i = 0, tried = 0; keys[i] && tried < MOST_FAMILIES; i++) {
        if (!strstr(keys[i], role_name(COLUMN_OPEN)))
            continue;
        tried++;
        Roles family = *roles;
        for (int role = 0; role < STANDARD_COLUMNS; role++) {
            g_autoptr(GString) key = g_string_new(keys[i]);
            g_string_replace(key, role_name(COLUMN_OPEN), role_name(role), 1);
            if (role < PRICE_COLUMNS || family.columns[role] == NO_COLUMN)
                claim(&family, role, keys, key->str);
        }
        if (count_prices(&family) < PRICE_COLUMNS)
            continue;
        if (count_prices(roles) < PRICE_COLUMNS)
            *roles = family;
        else
            memcpy(roles->rivals, family.columns, PRICE_COLUMNS * sizeof(int));
    }
}

static void claim_loose_volume(Roles *roles, GStrv keys)
{
    for (int i = 0; keys[i] && roles->columns[COLUMN_VOLUME] == NO_COLUMN; i++)
        if (strstr(keys[i], role_name(COLUMN_VOLUME))) {
            roles->columns[COLUMN_VOLUME] = i;
            roles->is_volume_loose = true;
        }
}

static void claim_choice(Roles *roles, int role, GStrv keys, const char *choice)
{
    guint64 number = 0;
    roles->is_volume_loose &= role != COLUMN_VOLUME;
    if (g_ascii_string_to_unsigned(choice, 10, 1, g_strv_length(keys), &number, NULL)) {
        roles->columns[role] = (int)number - 1;
        roles->rivals[role] = NO_COLUMN;
        return;
    }
    g_autofree char *key = cell_key(choice);
    claim(roles, role, keys, *key ? key : choice);
    if (role < PRICE_COLUMNS && roles->columns[role] != NO_COLUMN)
        roles->prices_named = MIN(roles->prices_named + 1, PRICE_COLUMNS);
}

static void claim_rate(Roles *roles, const Row *header, const Choices *choices)
{
    int *rate = &roles->columns[COLUMN_CLOSE], *rival = &roles->rivals[COLUMN_CLOSE];
    int found = 0;
    for (int i = 0; i < (int)header->count && !choices->columns[COLUMN_CLOSE] && found < 2; i++)
        if (role_is_rate_name(header->cells[i])) {
            *rival = found++ ? i : NO_COLUMN;
            *rate = found == 1 ? i : *rate;
        }
    for (int role = 0; role < COLUMN_CLOSE; role++) {
        roles->columns[role] = *rate;
        roles->rivals[role] = NO_COLUMN;
    }
    roles->columns[COLUMN_VOLUME] = roles->rivals[COLUMN_VOLUME] = NO_COLUMN;
    roles->is_volume_loose = false;
    roles->prices_named = MAX(roles->prices_named, *rate != NO_COLUMN);
}

Roles roles_find(const Row *header, const Choices *choices)
{
    g_auto(GStrv) keys = g_new0(char *, header->count + 1);
    for (guint i = 0; i < header->count; i++)
        keys[i] = cell_key(header->cells[i]);

    Roles roles = {0};
    for (int role = 0; role < ROLE_COUNT; role++) {
        roles.columns[role] = roles.rivals[role] = NO_COLUMN;
        if (role != ROLE_TIME && role != ROLE_CLOCK)
            claim_by_name(&roles, role, keys);
    }
    if (count_prices(&roles) < PRICE_COLUMNS)
        claim_family(&roles, keys);
    claim_loose_volume(&roles, keys);
    roles.prices_named = count_prices(&roles);
    for (int role = 0; role < ROLE_COUNT; role++)
        if (choices->columns[role])
            claim_choice(&roles, role, keys, choices->columns[role]);
    if (choices->is_of_rates)
        claim_rate(&roles, header, choices);
    return roles;
}
