#include "tests/support/unit.h"

#include <math.h>

#include "base/paths.h"
#include "market/bars_format.h"
#include "market/snapshot.h"
#include "tests/market/home.h"

/* Format 1, written out from market/bars_format.h. Every later release must open it. */
#define TWO_BARS                                                                                   \
    "RBIBARS\0"                                                                                    \
    "\1\0\0\0"                                                                                     \
    "\6\0\0\0"                                                                                     \
    "\2\0\0\0\0\0\0\0"                                                                             \
    "\40\0\0\0\0\0\0\0"                                                                            \
    "Open\0High\0Low\0Close\0Volume\0MA\0\0\0"                                                     \
    "\1\0\0\0\0\0\0\0"                                                                             \
    "\2\0\0\0\0\0\0\0" TWO TWO FOUR FOUR ZERO ZERO TWO TWO NONE NONE FOUR FOUR
#define ZERO "\0\0\0\0\0\0\0\0"
#define TWO "\0\0\0\0\0\0\0\x40"
#define FOUR "\0\0\0\0\0\0\x10\x40"
#define NONE "\0\0\0\0\0\0\xf8\x7f"

static Bars *two_bars(void)
{
    Bars *bars = bars_new();
    bars_add_column(bars, "MA");
    bars_append(bars, 1, (double[]){2, 4, 0, 2, NAN, 4});
    bars_append(bars, 2, (double[]){2, 4, -0.0, 2, -NAN, 4});
    return bars;
}

static void assert_is_two_bars(const Bars *bars)
{
    assert_non_null(bars);
    g_autoptr(GBytes) expected = BYTES(TWO_BARS), actual = bars_encode(bars);
    assert_true(g_bytes_equal(expected, actual));
}

TEST(the_format_is_as_documented_whatever_the_sign_of_zero_or_nan)
{
    g_autoptr(GBytes) bytes = BYTES(TWO_BARS);
    g_autoptr(Bars) built = two_bars(), decoded = bars_decode(bytes, "bytes", NULL);
    assert_is_two_bars(built);
    assert_is_two_bars(decoded);
}

TEST(a_cut_or_inconsistent_file_is_damaged)
{
    GError *error = NULL;
    for (gsize size = 0; size < sizeof TWO_BARS - 1; size++) {
        g_autoptr(GBytes) cut = g_bytes_new(TWO_BARS, size);
        assert_null(bars_decode(cut, "bytes", &error));
        assert_error(error, ERROR_INPUT, "bytes is damaged");
    }
    /* The magic, each of the three sizes, a name and the first time. */
    const gsize places[] = {0, 12, 23, 31, 32, 64};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        char data[] = TWO_BARS;
        data[places[i]] = 0x7f;
        g_autoptr(GBytes) changed = BYTES(data);
        assert_null(bars_decode(changed, "bytes", &error));
        assert_error(error, ERROR_INPUT, "bytes is damaged");
    }
}

TEST(a_clock_follows_the_header_in_format_2)
{
    g_autoptr(Bars) bars = two_bars();
    bars->clock = (Clock){zone_named("Asia/Tokyo"), .is_written = true, .calendar = "XTKS"};
    g_autoptr(GBytes) bytes = bars_encode(bars);
    gsize size = 0;
    g_autofree char *data = g_memdup2(g_bytes_get_data(bytes, &size), g_bytes_get_size(bytes));
    assert_int_equal(size, sizeof TWO_BARS - 1 + 64);
    assert_int_equal(data[8], 2);
    assert_string_equal(data + 32, "Asia/Tokyo");
    assert_string_equal(data + 72, "XTKS");
    assert_memory_equal(data + 88, "\0\0\0\0\1\0\0\0", 8);
    assert_memory_equal(data + 96, &TWO_BARS[32], size - 96);
    g_autoptr(Bars) decoded = bars_decode(bytes, "bytes", NULL);
    g_autoptr(GBytes) again = bars_encode(decoded);
    assert_true(g_bytes_equal(again, bytes));

    GError *error = NULL;
    data[32] = '/';
    g_autoptr(GBytes) as_path = g_bytes_new(data, size);
    assert_null(bars_decode(as_path, "bytes", &error));
    assert_error(error, ERROR_INPUT, "bytes is damaged");
}

TEST(a_later_format_asks_for_a_later_release)
{
    GError *error = NULL;
    char data[] = TWO_BARS;
    data[8] = 4;
    g_autoptr(GBytes) bytes = BYTES(data);
    assert_null(bars_decode(bytes, "bytes", &error));
    assert_error(error, ERROR_INPUT, "use a newer rbi");
}

TEST(a_changed_snapshot_is_refused_until_it_is_saved_again)
{
    GError *error = NULL;
    g_autoptr(Bars) bars = two_bars();
    g_autofree char *sha256 = snapshot_save(bars, NULL);
    g_autofree char *expected = sha256_hex(TWO_BARS, sizeof TWO_BARS - 1);
    assert_string_equal(sha256, expected);

    char data[] = TWO_BARS;
    data[sizeof data - 3]++;
    g_autofree char *name = g_strdup_printf("data/snapshots/%s.bars", sha256);
    g_autofree char *path = path_in_home(name);
    assert_true(file_write(path, data, sizeof data - 1, NULL));
    assert_null(snapshot_load(sha256, &error));
    assert_error(error, ERROR_INPUT, "has changed");

    g_free(snapshot_save(bars, NULL));
    g_autoptr(Bars) loaded = snapshot_load(sha256, NULL);
    assert_is_two_bars(loaded);
}

TEST(only_a_stored_hash_names_a_snapshot)
{
    GError *error = NULL;
    assert_null(snapshot_load("../rbi.db", &error));
    assert_error(error, ERROR_INPUT, "does not name a snapshot");
    g_autofree char *unknown = sha256_hex("", 0);
    assert_null(snapshot_load(unknown, &error));
    assert_error(error, ERROR_INPUT, "is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_is_as_documented_whatever_the_sign_of_zero_or_nan),
        cmocka_unit_test(a_cut_or_inconsistent_file_is_damaged),
        cmocka_unit_test(a_clock_follows_the_header_in_format_2),
        cmocka_unit_test(a_later_format_asks_for_a_later_release),
        cmocka_unit_test(a_changed_snapshot_is_refused_until_it_is_saved_again),
        cmocka_unit_test(only_a_stored_hash_names_a_snapshot),
    };
    return cmocka_run_group_tests(tests, home_set_up, home_tear_down);
}
