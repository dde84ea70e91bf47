#include "tests/support/unit.h"

#include "execute/remote/remote.h"

/* The settings contradict each other, so bars that may travel get no further than that error. */
static void assert_refused(gsize count, const char *words)
{
    g_setenv("RBI_QUEUE", "both", TRUE);
    g_setenv("RBI_EXECUTOR", "both", TRUE);
    BacktestJob job = {.bars = &(Bars){.count = count, .column_count = STANDARD_COLUMNS}};
    GError *error = NULL;
    g_autofree char *output = NULL;
    assert_null(remote_run(&job, &output, &error));
    assert_error(error, ERROR_INPUT, words);
}

TEST(bars_travel_up_to_495_mib)
{
    const gsize most = ((gsize)495 << 20) / 48; /* a time and five values */
    assert_refused(most, "are both set");
    assert_refused(most + 1, "more than the 495 MiB that can go to another machine\nuse fewer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_travel_up_to_495_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
