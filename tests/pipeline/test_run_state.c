/* What others conclude from a run's directory, in states that need no sandbox to reach. */
#include "tests/support/unit.h"

#include "base/file.h"
#include "jobs/schedule/binding.h"
#include "pipeline/pipeline.h"
#include "pipeline/review.h"

#define CODE                                                                                       \
    "from backtesting import Strategy\nclass Hold(Strategy):\n    def init(self): pass\n    def "  \
    "next(self): self.buy()\n"

static char *home;

static int make_home(void **state G_GNUC_UNUSED)
{
    home = g_dir_make_tmp("rbi-test-XXXXXX", NULL);
    return !g_setenv("RBI_HOME", home, TRUE);
}

static int remove_home(void **state G_GNUC_UNUSED)
{
    file_remove_tree(home, NULL);
    g_free(home);
    return 0;
}

/* It has stopped at the gate or after it. */
static Run *new_run(const char *code)
{
    g_autofree char *path = g_build_filename(home, "s.py", NULL);
    assert_true(file_write(path, code, strlen(code), NULL));
    g_autoptr(json_t) request = json_object(), given = json_pack("{s:s}", "data_sha256", "given");
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func(plan_free);
    g_ptr_array_add(plans, plan_from_json(given));
    Run *run =
        pipeline_submit(&(Submission){.code_path = path, .request = request, .plans = plans}, NULL);
    assert_non_null(run);
    assert_false(pipeline_advance(run, NULL, NULL));
    return run;
}

TEST(a_schedule_tells_declined_code_from_code_that_the_gate_rejected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) declined = new_run(CODE), rejected = new_run("import helpers\n" CODE);
    assert_true(review_decide(declined, DECISION_DECLINED, "review", "alice", NULL));
    assert_null(binding_choose(declined, NULL, 0, NULL, &error));
    assert_error(error, ERROR_APPROVAL, "is not approved");
    assert_null(binding_choose(rejected, NULL, 0, NULL, &error));
    assert_error(error, ERROR_REJECTED, "the safety check rejected");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_schedule_tells_declined_code_from_code_that_the_gate_rejected),
    };
    return cmocka_run_group_tests(tests, make_home, remove_home);
}
