#include "tests/support/unit.h"

#include "base/file.h"
#include "jobs/schedule/retention.h"

typedef struct {
    gsize count;
    json_int_t oldest;
} Kept;

/* What a schedule keeps of results numbered from 1, whose last has `extra` more bytes. */
static Kept keep(int count, gsize bytes, gsize extra)
{
    g_autoptr(Schedule) entry = schedule_from_json(NULL);
    const GPtrArray *kept = entry->state.kept;
    for (int number = 1; number <= count; number++) {
        g_autoptr(json_t) stored = json_pack("{s:i, s:s}", "number", number, "data_sha256", "");
        g_autoptr(Result) result = result_read(stored);
        assert_true(retention_add(entry, result, bytes + (number == count ? extra : 0), NULL));
    }
    return (Kept){kept->len, ((KeptResult *)kept->pdata[0])->number};
}

static void assert_kept(Kept kept, gsize count, json_int_t oldest)
{
    assert_int_equal(kept.count, count);
    assert_int_equal(kept.oldest, oldest);
}

TEST(the_oldest_of_51_results_goes)
{
    assert_kept(keep(50, 1, 0), 50, 1);
    assert_kept(keep(51, 1, 0), 50, 2);
}

TEST(fewer_are_kept_of_results_over_5_mib_each)
{
    assert_kept(keep(50, 5 * MIB, 0), 50, 1);
    assert_kept(keep(50, 5 * MIB, 1), 49, 2);
}

int main(void)
{
    g_unsetenv("RBI_SCHEDULE_KEEP");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oldest_of_51_results_goes),
        cmocka_unit_test(fewer_are_kept_of_results_over_5_mib_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
