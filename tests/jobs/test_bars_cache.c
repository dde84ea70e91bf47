#include "base/file.h"
#include "jobs/fleet/bars_cache.h"
#include "tests/support/unit.h"

static void add(BarsCache *cache, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autofree char *hash = sha256_hex(text, strlen(text));
    assert_true(bars_cache_add(cache, hash, bytes));
}

static bool has(BarsCache *cache, const char *text)
{
    g_autofree char *hash = sha256_hex(text, strlen(text));
    g_autoptr(GBytes) found = bars_cache_find(cache, hash);
    return found != NULL;
}

TEST(what_was_unused_longest_goes_and_the_newest_always_stays)
{
    BarsCache *cache = bars_cache_new(8);
    add(cache, "aaaa");
    add(cache, "bbbb");
    assert_true(has(cache, "aaaa"));
    add(cache, "cccc");
    assert_true(has(cache, "aaaa") && !has(cache, "bbbb") && has(cache, "cccc"));
    add(cache, "more than eight");
    assert_true(has(cache, "more than eight") && !has(cache, "aaaa") && !has(cache, "cccc"));
    bars_cache_free(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_unused_longest_goes_and_the_newest_always_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
