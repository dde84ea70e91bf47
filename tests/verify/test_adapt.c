#include "tests/support/unit.h"

#include "verify/adapt/adapt.h"
#include "verify/common/findings.h"

#define HEAD                                                                                       \
    "import pandas as pd\nfrom backtesting import Backtest, Strategy\nclass S(Strategy): pass\n"
#define NEW_HEAD                                                                                   \
    "import rbi; import pandas as pd\nfrom backtesting import Strategy\nclass S(Strategy): pass\n"
#define DRIVER "data = pd.read_csv('a.csv')\nbt = Backtest(data, S)\nstats = bt.run()\n"
#define NEW_DRIVER "data = rbi.bars()\nbt = rbi.backtest(data, S)\nstats = rbi.run(bt)\n"

/* Gives the adapted code, or else "RULE at LINE" for the first finding. */
static void assert_outcome(const char *code, const char *expected)
{
    g_autofree char *adapted = NULL;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Verdict) verdict = adapt_and_check(code, strlen(code), &adapted, warnings);
    const Finding *first = verdict_passes(verdict) ? NULL : verdict_finding(verdict, 0);
    g_autofree char *refusal =
        first ? g_strdup_printf("%s at %d", rule_name(first->rule), first->line) : NULL;
    assert_string_equal(refusal ?: adapted ?: "unchanged", expected);
    assert_true(!first || !adapted);
}

TEST(a_bare_class_is_unchanged_but_for_an_unused_backtest)
{
    assert_outcome("from backtesting import Strategy\n", "unchanged");
    assert_outcome("from backtesting import Backtest, Strategy\n",
                   "from backtesting import Strategy\n");
    assert_outcome(NEW_HEAD NEW_DRIVER, "unchanged");
}

TEST(settings_shape_and_parameters_stay_on_their_lines)
{
    assert_outcome(HEAD "data = pd.read_csv(\n    '/home/x.csv',\n    index_col=0)\ndata['r'] = 1\n"
                        "print(Backtest(data, S, cash=5).run(n=2))\n",
                   NEW_HEAD "data = rbi.bars(\n    \nindex_col=0)\ndata['r'] = 1\n"
                            "print(rbi.run(rbi.backtest(data, S, cash=5), n=2))\n");
}

TEST(statistics_optimizing_and_plots_are_dropped)
{
    assert_outcome(HEAD
                   "import matplotlib.pyplot as plt\n" DRIVER
                   "sharpe = stats.Sharpe\nif sharpe > 1:\n    print('good')\nbt.plot()  # chart\n"
                   "figure, axes = plt.subplots()\naxes.set_title('x'); y = 1\n"
                   "best = bt.optimize(n=range(9),\n    maximize='SQN')\n",
                   NEW_HEAD "\n" NEW_DRIVER "\n\n\n\n\npass; y = 1\nbest = rbi.run(bt\n)\n");
    assert_outcome(HEAD DRIVER "def chart():\n    bt.plot()\n",
                   NEW_HEAD NEW_DRIVER "def chart():\n    pass\n");
}

TEST(a_source_is_followed_through_functions_and_branches)
{
    assert_outcome(
        HEAD "def load(p):\n    try: d = pd.read_csv(p)\n    except OSError: d = pd.read_csv('b')\n"
             "    return d\ndef test(x):\n    return Backtest(x, S).run()\ntest(load('a'))\n",
        NEW_HEAD
        "def load(p):\n    try: d = rbi.bars()\n    except OSError: d = rbi.bars()\n"
        "    return d\ndef test(x):\n    return rbi.run(rbi.backtest(x, S))\ntest(load('a'))\n");
}

TEST(samples_downloads_and_missing_data_become_the_bars)
{
    assert_outcome(HEAD "from backtesting.test import SMA, GOOG, EURUSD\nBacktest(GOOG, S)\n",
                   NEW_HEAD "from backtesting.test import SMA; GOOG = rbi.bars(like=\"sample\")\n"
                            "rbi.backtest(GOOG, S)\n");
    assert_outcome(HEAD "import yfinance as yf\nBacktest(yf.download('X', period='1y'), S)\n",
                   NEW_HEAD "\nrbi.backtest(rbi.bars(like=\"yfinance\"), S)\n");
    assert_outcome(HEAD "from yfinance import download\nBacktest(download('X'), S)\n",
                   NEW_HEAD "\nrbi.backtest(rbi.bars(like=\"yfinance\"), S)\n");
    assert_outcome(HEAD "from yfinance import Ticker\nt = Ticker('X')\nBacktest(t.history(), S)\n",
                   NEW_HEAD "\nt = str()\nrbi.backtest(rbi.bars(like=\"yfinance\"), S)\n");
    assert_outcome(
        HEAD "def make(): pass\nd = make()\nd = d[1:]\nBacktest(d, S)\n", NEW_HEAD
        "def make(): pass\nd = rbi.bars(like=\"sample\")\nd = d[1:]\nrbi.backtest(d, S)\n");
    assert_outcome(HEAD "Backtest(data=my_data, strategy=S)\n",
                   NEW_HEAD "rbi.backtest(data=rbi.bars(like=\"sample\"), strategy=S)\n");
}

TEST(code_that_only_finds_the_price_file_goes)
{
    assert_outcome(HEAD
                   "import os, sys\nhere = os.path.dirname(__file__)\np = os.path.join(here, 'a')\n"
                   "if not os.path.exists(p): sys.exit(1)\nBacktest(pd.read_csv(p), S)\n",
                   NEW_HEAD "\nhere = str()\np = str()\nif not bool(1): raise RuntimeError(1)\n"
                            "rbi.backtest(rbi.bars(), S)\n");
    assert_outcome(HEAD
                   "from pathlib import Path\np = Path.home() / 'a'\nBacktest(pd.read_csv(p), S)\n",
                   NEW_HEAD "\np = str()\nrbi.backtest(rbi.bars(), S)\n");
}

TEST(unsafe_code_is_rejected_even_where_it_would_be_dropped)
{
    assert_outcome(HEAD DRIVER "print(stats, eval('1'))\n", "dynamic_code at 7");
    assert_outcome(HEAD DRIVER "stats._trades.to_csv('x')\n", "io at 7");
    assert_outcome(HEAD DRIVER "bt.plot(filename=open('x').read())\n", "io at 7");
    assert_outcome(HEAD DRIVER "bt.optimize(maximize=lambda s: s.__dict__)\n", "reflection at 7");
    assert_outcome(HEAD DRIVER "import os\nprint(stats, os.system('x'))\n", "import at 7");
    assert_outcome(HEAD DRIVER "import matplotlib, antigravity\n", "import at 7");
    assert_outcome(HEAD DRIVER "import matplotlib\nmatplotlib.os.remove('x')\n", "import at 7");
    assert_outcome(HEAD "Backtest(pd.read_csv(__import__('os').getcwd()), S)\n",
                   "dynamic_code at 4");
    assert_outcome(HEAD "import os\nBacktest(pd.read_csv(os.popen('x')), S)\n", "import at 4");
    assert_outcome(HEAD "Backtest(pd.read_pickle('x'), S)\n", "io at 4");
}

TEST(only_the_source_that_feeds_the_backtest_is_replaced)
{
    assert_outcome(HEAD "pd.read_csv('a.csv')\n", "io at 4");
    assert_outcome(HEAD "secret = pd.read_csv('/etc/passwd')\n" DRIVER, "io at 4");
    assert_outcome(HEAD "a = pd.read_csv('a')\nb = pd.read_csv('vix')\nBacktest(a.join(b), S)\n",
                   "io at 5");
    assert_outcome(HEAD DRIVER "class T(S):\n    def init(self): pd.read_csv('a.csv')\n",
                   "io at 8");
}

TEST(unused_imports_and_saving_are_dropped)
{
    assert_outcome(HEAD "import os, math\n" DRIVER "with open('a.txt', 'w') as f:\n"
                        "    f.write(str(stats))\nstats._trades.to_csv('b.csv')\n",
                   NEW_HEAD "import math\n" NEW_DRIVER "\n\n\n");
    assert_outcome("import os\nfrom backtesting import Strategy\nclass S(Strategy): pass\n",
                   "\nfrom backtesting import Strategy\nclass S(Strategy): pass\n");
    assert_outcome(HEAD
                   "import yfinance as yf\nt = yf.Ticker('X')\nt.info\nBacktest(t.history(), S)\n",
                   NEW_HEAD "\nt = str()\n\nrbi.backtest(rbi.bars(like=\"yfinance\"), S)\n");
}

TEST(a_name_that_a_chart_used_still_serves_the_strategy)
{
    assert_outcome(HEAD
                   "for i, a in enumerate(S.plot()): pass\nfor i in [1]:\n    S.n = i\n" DRIVER,
                   NEW_HEAD "\nfor i in [1]:\n    S.n = i\n" NEW_DRIVER);
}

TEST(a_helper_class_may_load_the_prices_and_run_the_backtest)
{
    assert_outcome(HEAD "class Job:\n    def load(self): self.d = pd.read_csv('a')\n"
                        "    def run(self): return Backtest(self.d, S).run()\nJob().run()\n",
                   NEW_HEAD
                   "class Job:\n    def load(self): self.d = rbi.bars()\n"
                   "    def run(self): return rbi.run(rbi.backtest(self.d, S))\nJob().run()\n");
}

TEST(a_download_that_is_saved_and_read_back_is_one_source)
{
    assert_outcome(HEAD "import pandas_datareader.data as web\nd = web.DataReader('X', 'stooq')\n"
                        "d.to_csv('a.csv')\nd = pd.read_csv('a.csv')\nBacktest(d, S)\n",
                   NEW_HEAD
                   "\nd = rbi.bars(like=\"yfinance\")\n\nd = rbi.bars()\nrbi.backtest(d, S)\n");
    assert_outcome(HEAD
                   "d = pd.read_csv('vix')\nvix = d.Close\nd = pd.read_csv('a')\nBacktest(d, S)\n",
                   "io at 6");
}

TEST(a_dot_in_a_comment_is_not_taken_for_the_methods)
{
    assert_outcome(HEAD "(Backtest(data, S). # Go.\n run())\n",
                   NEW_HEAD "(rbi.run(rbi.backtest(rbi.bars(like=\"sample\"), S)\n))\n");
}

/* To drop an import, every use of its name is looked at. */
TEST(a_name_that_is_imported_too_often_to_trace_is_left_to_the_gate)
{
    g_autoptr(GString) code = g_string_new(HEAD DRIVER);
    for (int i = 0; i < 51; i++)
        g_string_append(code, "import matplotlib\n");
    assert_outcome(code->str, "import at 7");
}

#define PARSER "import argparse\np = argparse.ArgumentParser()\n"

TEST(a_parser_becomes_the_defaults_that_are_used)
{
    assert_outcome(HEAD PARSER "p.add_argument('--csv', required=True)\n"
                               "p.add_argument('-n', type=int,\n default=5)\n"
                               "p.add_argument('--n', default=6)\na = p.parse_args()\n"
                               "Backtest(pd.read_csv(a.csv), S).run(n=a.n)\n",
                   NEW_HEAD "\np = dict()\n\np[\"n\"] = (\n5)\n\na = p\n"
                            "rbi.run(rbi.backtest(rbi.bars(), S), n=a[\"n\"])\n");
}

TEST(a_parser_that_needs_input_or_does_more_is_refused)
{
    const char *const uses[] = {
        "p.add_argument('n')\na = p.parse_args()\nS.n = a.n\n",
        "p.add_argument('-n', required=True)\na = p.parse_args()\nS.n = a.n\n",
        "p.add_argument('-n', default=1)\na = p.parse_args(['-n', '2'])\nS.n = a.n\n",
        "p.add_argument('-n', default=1)\np.set_defaults(n=2)\na = p.parse_args()\nS.n = a.n\n",
        "p.add_argument('-n', type=argparse.FileType('w'), default='x')\np.parse_args()\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(uses); i++) {
        g_autofree char *code = g_strconcat(HEAD PARSER, uses[i], DRIVER, NULL);
        assert_outcome(code, "import at 4");
    }
    assert_outcome(HEAD PARSER
                   "p.add_argument('-n', type=eval, default='1')\np.parse_args()\n" DRIVER,
                   "dynamic_code at 6");
    assert_outcome(HEAD PARSER "p.add_argument('--to_sql')\na = p.parse_args()\n"
                               "a = pd.DataFrame()\na.to_sql('x')\n" DRIVER,
                   "io at 9");
    assert_outcome(HEAD "import sys\nsys.argv[1:] = ['-n', '2']\n" DRIVER, "import at 4");
    assert_outcome(HEAD "import sys\nsys.argv += ['-n', '2']\n" DRIVER, "import at 4");
    assert_outcome(HEAD "import sys\n" DRIVER "stats.to_csv(sys.argv[1])\n", "io at 8");
}

TEST(rarer_charts_and_a_name_with_the_time_are_dropped)
{
    assert_outcome(HEAD "import time, matplotlib.pyplot as plt\n" DRIVER
                        "data.plot.box(cmap=plt.cm.RdBu)\n"
                        "plt.gca().tricontourf(plt.MultipleLocator(2)).label_outer()\n"
                        "stats.to_csv('out/' + time.strftime('%Y') + '.csv')\n",
                   NEW_HEAD "import time\n" NEW_DRIVER "\n\n\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_class_is_unchanged_but_for_an_unused_backtest),
        cmocka_unit_test(settings_shape_and_parameters_stay_on_their_lines),
        cmocka_unit_test(statistics_optimizing_and_plots_are_dropped),
        cmocka_unit_test(a_source_is_followed_through_functions_and_branches),
        cmocka_unit_test(samples_downloads_and_missing_data_become_the_bars),
        cmocka_unit_test(code_that_only_finds_the_price_file_goes),
        cmocka_unit_test(unsafe_code_is_rejected_even_where_it_would_be_dropped),
        cmocka_unit_test(only_the_source_that_feeds_the_backtest_is_replaced),
        cmocka_unit_test(unused_imports_and_saving_are_dropped),
        cmocka_unit_test(a_name_that_a_chart_used_still_serves_the_strategy),
        cmocka_unit_test(a_helper_class_may_load_the_prices_and_run_the_backtest),
        cmocka_unit_test(a_download_that_is_saved_and_read_back_is_one_source),
        cmocka_unit_test(a_dot_in_a_comment_is_not_taken_for_the_methods),
        cmocka_unit_test(a_name_that_is_imported_too_often_to_trace_is_left_to_the_gate),
        cmocka_unit_test(a_parser_becomes_the_defaults_that_are_used),
        cmocka_unit_test(a_parser_that_needs_input_or_does_more_is_refused),
        cmocka_unit_test(rarer_charts_and_a_name_with_the_time_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
