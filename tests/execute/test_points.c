/* No gate stands before these strategies: the rewinding must hold against any code. */
#include "tests/support/unit.h"

#include <signal.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "execute/backtest.h"
#include "market/data/load.h"
#include "sandbox/rewind.h"

#define POINTS 24
#define MAY_SET_SEGMENTS 2

/* Each point fails with what `seen` gives it, and with the ID of the process that ran its driver.
 * It reads its parameter first, since all before that is shared.
 */
#define SCRIPT(driver, seen, then)                                                                 \
    "import ctypes, mmap, os, signal, sys, threading, time, warnings, confine, numpy as np\n"      \
    "from backtesting import Strategy\n"                                                           \
    "pid, libc = os.getpid(), ctypes.CDLL(None)\n" driver "\n"                                     \
    "class S(Strategy):\n    n = 0\n    def next(self): pass\n    def init(self):\n"               \
    "        self.n\n        seen = " seen "\n        " then "\n"                                  \
    "        raise ValueError(f'saw {seen} in {pid}')\n"

static void note(gsize index, const Backtest *backtest, const GError *error, void *user)
{
    char **outcome = (char **)user + index;
    assert_null(*outcome);
    *outcome = g_strdup(backtest ? "finished" : error->message);
}

static GStrv run_points(const char *code, double timeout)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_load(DEFAULT_DATA, NULL, warnings, NULL);
    g_autoptr(json_t) none = json_object();
    g_autoptr(json_t) params = json_array();
    BacktestJob job = {code, bars, NULL, none, none, .limits = limits_default()};
    job.limits.of[LIMIT_TIME] = timeout;
    Variation variations[POINTS];
    for (int i = 0; i < POINTS; i++) {
        variations[i] = (Variation){.params = json_pack("{s:i}", "n", i)};
        json_array_append_new(params, variations[i].params);
    }
    GStrv outcomes = g_new0(char *, POINTS + 1);
    assert_true(backtest_run_many(&job, variations, POINTS, note, outcomes, NULL));
    return outcomes;
}

static bool can_rewind(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(pause());
    Rewind *rewind = rewind_attach(child);
    if (rewind)
        rewind_free(rewind);
    else
        kill(child, SIGKILL);
    return rewind != NULL;
}

/* Every point but `other` must have seen this. Returns whether any two had the same process. */
static bool all_saw(char **outcomes, const char *seen, int other)
{
    g_autofree char *words = g_strdup_printf("ValueError: saw %s in ", seen);
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < POINTS; i++) {
        if (i != other)
            assert_contains(outcomes[i], words);
        g_hash_table_add(distinct, outcomes[i]);
    }
    return g_hash_table_size(distinct) <= POINTS / 4;
}

static void assert_rewound(const char *code, const char *seen)
{
    g_auto(GStrv) outcomes = run_points(code, 60);
    assert_int_equal(all_saw(outcomes, seen, -1), can_rewind());
}

static void assert_saw(const char *code, const char *seen)
{
    g_auto(GStrv) outcomes = run_points(code, 60);
    all_saw(outcomes, seen, -1);
}

TEST(each_point_gets_its_own_parameters)
{
    g_auto(GStrv) outcomes = run_points(SCRIPT("", "self.n", ""), 60);
    for (int i = 0; i < POINTS; i++)
        assert_contains(outcomes[i], SHORT(g_strdup_printf("saw %d in", i)));
}

TEST(no_object_or_price_passes_to_the_next_point)
{
    assert_rewound(SCRIPT("notes = []", "len(notes), hasattr(np, 'note'), float(self.data.Open[0])",
                          "notes.append(1); np.note = 1; self.data.Open[0] = 1"),
                   "(0, False, 100.0)");
}

/* The first of MT19937 from the seed 0 is 2357136044, and glibc's rand() starts at 1804289383. */
TEST(no_generator_of_a_library_goes_on)
{
    assert_rewound(SCRIPT("rand = libc.rand", "np.random.randint(2**32), rand()", ""),
                   "(2357136044, 1804289383)");
}

TEST(pages_that_were_never_touched_before_are_put_back_too)
{
    assert_rewound(SCRIPT("zeros = mmap.mmap(-1, 2**23, mmap.MAP_PRIVATE)\n"
                          "file = open(sys.executable, 'rb')\n"
                          "text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)",
                          "zeros[::4096].count(0), text[1:4].decode()",
                          "zeros[self.n * 2**18] = text[1] = 1"),
                   "(2048, 'ELF')");
}

/* 2048 rounds upwards. The machine code swaps the base of the GS segment with its argument. */
TEST(no_register_passes_to_the_next_point)
{
    assert_rewound(SCRIPT("read, write = libc.fegetround, libc.fesetround",
                          "read(), 1 + self.n / 1e30", "write(2048)"),
                   "(0, 1.0)");
#ifdef __x86_64__
    if (getauxval(AT_HWCAP2) & MAY_SET_SEGMENTS)
        assert_rewound(SCRIPT("code = mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, 7)\n"
                              "code.write(bytes.fromhex('f3480faec8 f3480faedf c3'))\n"
                              "place = ctypes.addressof(ctypes.c_char.from_buffer(code))\n"
                              "swap = ctypes.CFUNCTYPE(ctypes.c_long, ctypes.c_long)(place)",
                              "swap(4096)", ""),
                       "0");
#endif
}

TEST(to_print_or_warn_needs_no_fresh_process)
{
    assert_rewound(SCRIPT("", "0", "print('x' * 2**20); warnings.warn('x'); np.mean([])"), "0");
}

TEST(an_indicator_that_is_imported_late_needs_no_fresh_process)
{
    assert_rewound(SCRIPT("import pandas_ta", "len(pandas_ta.rsi(self.data.Close.s))", ""), "2148");
}

TEST(a_point_that_makes_a_system_call_gets_a_fresh_process)
{
    assert_saw(SCRIPT("fd = os.open(sys.executable, 0)", "os.read(fd, 4)[1:].decode()", ""), "ELF");
    assert_saw(SCRIPT("", "int(signal.getsignal(10)), len(signal.pthread_sigmask(0, []))",
                      "signal.pthread_sigmask(signal.SIG_BLOCK, [10])"),
               "(0, 0)");
}

TEST(a_stack_that_has_grown_is_not_used_again)
{
    assert_saw(SCRIPT("top = ctypes.c_void_p.in_dll(libc, '__libc_stack_end').value\n"
                      "deep = ctypes.c_long.from_address(top - 2**21)",
                      "deep.value", "deep.value = 1"),
               "0");
}

TEST(a_child_with_another_thread_is_not_rewound)
{
    g_auto(GStrv) outcomes = run_points(
        SCRIPT("threading.Thread(target=time.sleep, args=[60], daemon=True).start()", "0", ""), 60);
    assert_false(all_saw(outcomes, "0", -1));
}

TEST(a_crash_a_timeout_or_a_forged_mark_fails_only_its_own_point)
{
    g_auto(GStrv) crashed = run_points(SCRIPT("", "0", "if self.n == 9: ctypes.string_at(8)"), 60);
    assert_contains(crashed[9], "not valid");
    all_saw(crashed, "0", 9);

    g_auto(GStrv) slow = run_points(SCRIPT("", "0", "while self.n == 9: pass"), 1.5);
    assert_contains(slow[9], "time limit");
    all_saw(slow, "0", 9);

    g_auto(GStrv) forged =
        run_points(SCRIPT("", "0", "if self.n == 9: confine.parent().mark(8, 2**30)"), 60);
    all_saw(forged, "0", -1);
}

/* Together they take three times the limit. */
TEST(the_time_limit_is_for_each_point)
{
    g_auto(GStrv) outcomes = run_points(
        SCRIPT("", "0", "end = time.time() + 0.25\n        while time.time() < end: pass"), 2);
    all_saw(outcomes, "0", -1);
}

TEST(a_driver_that_fails_is_reported_for_each_point)
{
    g_auto(GStrv) outcomes = run_points(SCRIPT("1 / 0", "0", ""), 60);
    for (int i = 0; i < POINTS; i++)
        assert_contains(outcomes[i], "ZeroDivisionError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_point_gets_its_own_parameters),
        cmocka_unit_test(no_object_or_price_passes_to_the_next_point),
        cmocka_unit_test(no_generator_of_a_library_goes_on),
        cmocka_unit_test(pages_that_were_never_touched_before_are_put_back_too),
        cmocka_unit_test(no_register_passes_to_the_next_point),
        cmocka_unit_test(to_print_or_warn_needs_no_fresh_process),
        cmocka_unit_test(an_indicator_that_is_imported_late_needs_no_fresh_process),
        cmocka_unit_test(a_point_that_makes_a_system_call_gets_a_fresh_process),
        cmocka_unit_test(a_stack_that_has_grown_is_not_used_again),
        cmocka_unit_test(a_child_with_another_thread_is_not_rewound),
        cmocka_unit_test(a_crash_a_timeout_or_a_forged_mark_fails_only_its_own_point),
        cmocka_unit_test(the_time_limit_is_for_each_point),
        cmocka_unit_test(a_driver_that_fails_is_reported_for_each_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
