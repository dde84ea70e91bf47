#include "tests/support/unit.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "execute/backtest.h"
#include "execute/harness/python.h"
#include "market/data/load.h"

#define CLASS(on_init)                                                                             \
    "import gc, os, sys, time, numpy as np\nfrom backtesting import Strategy\n"                    \
    "class S(Strategy):\n    n = 0\n    def next(self): pass\n    def init(self):\n       "        \
    " " on_init "\n"

static void note(gsize index, const Backtest *backtest, const GError *error, void *user)
{
    ((char **)user)[index] = g_strdup(backtest ? "finished" : error->message);
}

/* Runs `code`, with no gate, for n = 1, 2 and 3, on the first 100 * n bars. */
static GStrv run_three(const char *code, double timeout)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_load(DEFAULT_DATA, NULL, warnings, NULL);
    g_autoptr(json_t) none = json_object();
    g_autoptr(json_t) params = json_pack("[{s:i}, {s:i}, {s:i}]", "n", 1, "n", 2, "n", 3);
    BacktestJob job = {code, bars, NULL, none, none, .limits = limits_default()};
    job.limits.of[LIMIT_TIME] = timeout;

    Bars views[3];
    Variation variations[3];
    for (gsize i = 0; i < 3; i++) {
        views[i] = *bars;
        views[i].count = 100 * (i + 1);
        variations[i] = (Variation){&views[i], .params = json_array_get(params, i)};
    }
    GStrv outcomes = g_new0(char *, 4);
    assert_true(backtest_run_many(&job, variations, 3, note, outcomes, NULL));
    return outcomes;
}

static void assert_each(const char *code, const char *words)
{
    g_auto(GStrv) outcomes = run_three(code, 60);
    for (int i = 0; i < 3; i++)
        assert_contains(outcomes[i], words);
}

TEST(a_child_has_only_its_own_bars)
{
    assert_each(CLASS("assert len(self.data) == 100 * self.n and not os.pread(0, 8, 0)"),
                "finished");
}

TEST(nothing_passes_from_one_child_to_the_next)
{
    assert_each(CLASS("assert not os.listdir('/tmp') and not hasattr(np, 'note')\n"
                      "        np.note = open('/tmp/note', 'w'); os.mkdir('/tmp/folder')"),
                "finished");
}

TEST(each_child_is_sealed)
{
    assert_each(CLASS("os.fork()"), "PermissionError");
    assert_each(CLASS("import socket; socket.socket()"), "PermissionError");
    assert_each(CLASS("os.fstat(4)"), "Bad file descriptor");
    assert_each(CLASS("np.zeros(2**29)"), "memory limit");
}

TEST(a_crash_or_a_timeout_fails_only_its_own_variation)
{
    g_auto(GStrv) crashed = run_three(CLASS("if self.n == 2: os.abort()"), 60);
    assert_contains(crashed[1], "not valid");
    assert_string_equal(crashed[2], "finished");

    g_auto(GStrv) slow = run_three(CLASS("if self.n == 2: time.sleep(60)"), 3);
    assert_string_equal(slow[0], "finished");
    assert_contains(slow[1], "time limit");
    assert_string_equal(slow[2], "finished");
}

TEST(a_child_cannot_stop_or_end_its_parent)
{
    assert_each(
        CLASS("import ctypes; assert os.getpid() > 1\n"
              "        for number in (2, 9, 15, 19): ctypes.CDLL(None).tgkill(1, 1, number)"),
        "finished");
}

/* A child holds nothing of the parent's but its memory, and the parent never sees a job. */
TEST(a_child_finds_no_earlier_job_in_its_memory)
{
    assert_each(CLASS("jobs = [o for o in (gc.unfreeze() or gc.get_objects())\n"
                      "                if type(o) is dict and 'with_ledger' in o]\n"
                      "        assert [job['params'] for job in jobs] == [{'n': self.n}]"),
                "finished");
}

TEST(one_sandbox_serves_them_all_until_a_child_touches_tmp)
{
    g_auto(GStrv) quiet = run_three(CLASS("raise ValueError(os.getpid())"), 60);
    assert_string_not_equal(quiet[0], quiet[1]);
    g_auto(GStrv) busy =
        run_three(CLASS("os.mkdir('x'); os.rmdir('x'); raise ValueError(os.getpid())"), 60);
    assert_contains(busy[2], "ValueError: 2\n");
}

TEST(only_what_the_code_imports_is_imported_before_the_fork)
{
    assert_each(CLASS("assert 'scipy' not in sys.modules  # no scipy.signal here"), "finished");
    assert_each(CLASS("assert 'talib' in sys.modules\n        import talib"), "finished");

    /* The first sandbox was kept meanwhile: in a new one, the first child would be process 2. */
    g_auto(GStrv) back =
        run_three(CLASS("assert os.getpid() > 2 and 'talib' not in sys.modules"), 60);
    assert_string_equal(back[0], "finished");
}

/* The orphan of a sandbox that was stopped too early would become this process's child. */
TEST(a_sandbox_that_is_stopped_as_it_starts_leaves_no_process)
{
    Limits limits = limits_default();
    python_stop();
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    for (int i = 0; i < 40; i++) {
        assert_true(python_warm_lane(0, "", &limits, NULL));
        g_usleep(i * 100);
        python_stop();
    }
    int status;
    pid_t orphan;
    while ((orphan = waitpid(-1, &status, WNOHANG)) > 0)
        continue;
    assert_int_equal(orphan, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_has_only_its_own_bars),
        cmocka_unit_test(nothing_passes_from_one_child_to_the_next),
        cmocka_unit_test(each_child_is_sealed),
        cmocka_unit_test(a_crash_or_a_timeout_fails_only_its_own_variation),
        cmocka_unit_test(a_child_cannot_stop_or_end_its_parent),
        cmocka_unit_test(a_child_finds_no_earlier_job_in_its_memory),
        cmocka_unit_test(one_sandbox_serves_them_all_until_a_child_touches_tmp),
        cmocka_unit_test(only_what_the_code_imports_is_imported_before_the_fork),
        cmocka_unit_test(a_sandbox_that_is_stopped_as_it_starts_leaves_no_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
