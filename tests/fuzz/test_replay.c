/* Runs each fuzz target on its seeds, and on what the fuzzer has found before. */
#include "tests/support/unit.h"

#include "tests/fuzz/fuzz.h"

static int replay(const Target *target)
{
    g_autofree char *folder = g_build_filename("tests/fuzz/inputs", target->name, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; entries && (name = g_dir_read_name(entries)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) input = file_read(path, MIB, NULL);
        assert_non_null(input);
        print_message("%s\n", path); /* a fault aborts, so the last line names its input */
        target_run(target, bytes_text(input), g_bytes_get_size(input));
    }
    return count;
}

TEST(every_kept_input_holds_its_targets_invariants)
{
    assert_non_null(target_at(0));
    for (gsize i = 0; target_at(i); i++)
        if (replay(target_at(i)) == 0)
            fail_msg("the target %s has no inputs", target_at(i)->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kept_input_holds_its_targets_invariants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
