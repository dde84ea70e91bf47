#include "tests/support/unit.h"

#include <math.h>
#include <unistd.h>

#include "base/paths.h"
#include "market/data/add.h"
#include "market/data/load.h"
#include "tests/market/home.h"

#define SHAPES "tests/market/shapes"

static void assert_keeps_the_rules(const Bars *bars)
{
    assert_true(bars->count >= 2);
    for (gsize row = 0; row < bars->count; row++) {
        assert_true(row == 0 || bars->time[row] > bars->time[row - 1]);
        assert_true(bars->columns[COLUMN_HIGH][row] >= bars->columns[COLUMN_LOW][row]);
        for (guint i = 0; i < COLUMN_VOLUME; i++)
            assert_true(isfinite(bars->columns[i][row]));
    }
    for (guint i = 0; i < bars->column_count; i++)
        assert_true(g_utf8_validate(bars->names[i], -1, NULL));
}

static void damage(GString *text, GRand *random)
{
    const char *const pieces[] = {
        "\"", ",", ";",    "\t",       "\n",   "\r",    " ", "-",  ".",     ":",
        "/",  "e", "\xff", "\xe2\x82", "\033", "Close", "0", "13", "1e300", "99999999999999999999"};
    for (int left = g_rand_int_range(random, 1, 5); left > 0; left--) {
        gssize at = g_rand_int_range(random, 0, g_rand_boolean(random) ? 150 : 400);
        g_string_erase(text, at, g_rand_int_range(random, 0, 4));
        g_string_insert(text, at, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
}

static void assert_loads_or_explains(const GString *text, const json_t *options)
{
    g_autofree char *path = path_in_home("damaged.csv");
    assert_true(g_file_set_contents_full(path, text->str, text->len, 0, 0600, NULL));
    GError *error = NULL;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_load(path, options, warnings, &error);
    if (bars) {
        assert_null(error);
        assert_keeps_the_rules(bars);
    } else {
        assert_error(error, ERROR_INPUT, "\n");
    }
    unlink(path);
}

TEST(a_damaged_file_gives_sound_bars_or_an_error_with_a_next_step)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(json_t) lenient = json_pack("{s:s, s:s, s:s, s:s}", "bad-bars", "drop", "duplicates",
                                          "last", "prices", "adjusted", "date-order", "mdy");
    const char *const names[] = {"binance-dump", "excel-europe", "investing", "metatrader5",
                                 "tradingview",  "yahoo",        "yfinance"};
    for (gsize shape = 0; shape < G_N_ELEMENTS(names); shape++) {
        g_autofree char *path = g_strdup_printf(SHAPES "/%s.csv", names[shape]);
        g_autoptr(GBytes) bytes = file_read(path, MIB, NULL);
        assert_non_null(bytes);
        for (int i = 0; i < 60; i++) {
            g_autoptr(GString) text = g_string_new_len(bytes_text(bytes), 700);
            damage(text, random);
            assert_loads_or_explains(text, i % 2 ? lenient : NULL);
        }
    }
}

static void assert_absolute_spec(const char *spec, const char *expected)
{
    g_autofree char *absolute = market_absolute_spec(spec);
    assert_string_equal(absolute, expected);
}

TEST(only_a_path_changes_to_become_absolute)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *path = g_build_filename(folder, SHAPES, "clean.csv", NULL);
    assert_absolute_spec("./" SHAPES "/clean.csv", path);
    assert_absolute_spec(path, path);
    assert_absolute_spec("sample:GOOG", "sample:GOOG");
    assert_absolute_spec("binance:BTCUSDT:1h", "binance:BTCUSDT:1h");

    /* A name beats the folder of that name. */
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_add("tests", path, NULL, NULL, warnings, NULL);
    assert_absolute_spec("tests", "tests");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_file_gives_sound_bars_or_an_error_with_a_next_step),
        cmocka_unit_test(only_a_path_changes_to_become_absolute),
    };
    return cmocka_run_group_tests(tests, home_set_up, home_tear_down);
}
