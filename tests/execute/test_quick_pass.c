#include "tests/support/unit.h"

#include "execute/lookahead/quick_pass.h"
#include "market/data/load.h"

#define BARS 120

/* It uses all that the engine keeps for a backtest: the index, columns, orders, trades and tags. */
#define TRADER(head, on_init)                                                                      \
    "import os, numpy as np\nfrom backtesting import Strategy\n" head "\n"                         \
    "class S(Strategy):\n"                                                                         \
    "    def init(self):\n"                                                                        \
    "        self.mean = self.I(lambda: self.data.Close.s.rolling(3).mean())\n"                    \
    "        " on_init "\n"                                                                        \
    "    def next(self):\n"                                                                        \
    "        day = self.data.index[-1].day\n"                                                      \
    "        for trade in self.trades:\n"                                                          \
    "            trade.sl = self.data.Low[-3:].min() * 0.9\n"                                      \
    "            if (trade.tag or 0) != day - 1: trade.close()\n"                                  \
    "        if self.data.Close[-1] > self.mean[-1]:\n"                                            \
    "            size = 1 + len(self.closed_trades) + np.random.randint(3)\n"                      \
    "            self.buy(size=size, tag=day if size % 2 else None)\n"

/* Runs `code` with no gate, and returns the share of its bars that chains clear. */
static double share_cleared(const char *code)
{
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Bars) bars = market_load(DEFAULT_DATA, NULL, warnings, NULL);
    bars->count = BARS;
    g_autoptr(json_t) none = json_object();
    BacktestJob job = {code, bars, NULL, none, none, limits_default(), .detail = DETAIL_ALL};
    g_autofree char *output = NULL;
    g_autoptr(Backtest) full = backtest_run(&job, &output, NULL);
    assert_true(full && full->ledger.trade_count > 10);

    g_auto(Evidence) evidence = evidence_start(&job, full);
    g_autoptr(GArray) ranked = priority_rank(full, bars, (bool[BARS]){0});
    Chained chained[BARS] = {0};
    assert_true(quick_pass_run(&evidence, ranked, 86400, chained, NULL));
    assert_false(evidence_is_found(&evidence));
    double cleared = 0;
    for (gsize bar = 0; bar < BARS; bar++)
        cleared += chained[bar] == CHAINED_SAME;
    return cleared / ranked->len;
}

TEST(each_backtest_of_a_chain_starts_afresh)
{
    assert_true(share_cleared(TRADER("", "")) == 1);
}

TEST(a_chain_sees_a_flat_future_and_ever_more_real_bars)
{
    assert_true(share_cleared(TRADER("", "close = np.array(self.data.Close)\n"
                                         "        real = np.flatnonzero(close != close[-1])[-1]\n"
                                         "        assert real >= getattr(np, 'real_bars', 0)\n"
                                         "        np.real_bars = real")) == 1);
}

TEST(a_chain_is_sealed)
{
    assert_true(share_cleared(TRADER("try: os.fork(); os.abort()\n"
                                     "except PermissionError: pass",
                                     "")) == 1);
}

TEST(a_chain_that_breaks_keeps_what_it_cleared)
{
#define ON_SECOND_RUN(action) TRADER("if hasattr(np, 'note'): " action "\nnp.note = 1", "")
    const char *const codes[] = {ON_SECOND_RUN("os.abort()"), ON_SECOND_RUN("np.zeros(2**29)"),
                                 ON_SECOND_RUN("os.write(5, b'\\xff' * 8)")};
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++) {
        double share = share_cleared(codes[i]);
        assert_true(share > 0 && share < 0.5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_backtest_of_a_chain_starts_afresh),
        cmocka_unit_test(a_chain_sees_a_flat_future_and_ever_more_real_bars),
        cmocka_unit_test(a_chain_is_sealed),
        cmocka_unit_test(a_chain_that_breaks_keeps_what_it_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
