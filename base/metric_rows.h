/* Every metric. Its member of Metrics, its key in JSON, its name in a claim, the terminal's table,
 * the report, the CSV export, OpenAPI and docs/reference/metrics.md all come from its row.
 * results/metrics/table.h explains the columns, and results/metrics/metrics.c works it out. */
#pragma once

// clang-format off
#define METRIC_ROWS(_) \
    _(return_pct, CHANGE, HEADLINE, "Return", "The change in equity from the first bar to the last.") \
    _(buy_hold_return_pct, CHANGE, IN_CSV, "Buy and hold", "The return of holding the instrument, after the warm-up.") \
    _(cagr_pct, CHANGE, HEADLINE, "Return a year", "Growth a year, by calendar time.") \
    _(return_annual_pct, CHANGE, IN_BUY_HOLD, "Return a year of bars", "Growth a year, by the count of bars.") \
    _(mean_annual_pct, CHANGE, 0, "Mean return a year", "The arithmetic mean of the returns, times their number in a year.") \
    _(mean_monthly_pct, CHANGE, 0, "Mean return a month", "A twelfth of `mean_annual_pct`.") \
    _(equity_start, DECIMAL, 0, "Starting equity", "The account's value at the first bar.") \
    _(equity_final, DECIMAL, HEADLINE, "Final equity", "The account's value at the last bar.") \
    _(equity_peak, DECIMAL, 0, "Peak equity", "The account's highest value.") \
    _(max_drawdown_pct, PERCENT, HEADLINE, "Max drawdown", "The deepest fall from a peak of equity.", "Drawdown") \
    _(avg_drawdown_pct, PERCENT, 0, "Mean drawdown", "The mean depth of the falls.") \
    _(max_drawdown_days, DAYS, IN_ACCOUNT, "Longest drawdown", "The longest time below a peak.") \
    _(avg_drawdown_days, DAYS, 0, "Mean drawdown length", "The mean time below a peak.") \
    _(volatility_annual_pct, PERCENT, IN_ACCOUNT | IN_BUY_HOLD | IN_CSV, "Volatility a year", "The deviation of a year's compounded return.") \
    _(volatility_standard_pct, PERCENT, 0, "Standard volatility", "The deviation of the returns, times the square root of their number in a year, as papers give it.") \
    _(sharpe_standard, DECIMAL, HEADLINE, "Sharpe ratio", \
      "The mean of the returns above the cash rate, over their deviation, times the square root of the returns in a year. rbi ranks by this one.", "Sharpe") \
    _(sharpe, DECIMAL, IN_BUY_HOLD | IN_CSV, "Compounded Sharpe ratio", \
      "backtesting.py's ratio: `return_annual_pct` over `volatility_annual_pct`. It is far from the standard ratio on a volatile instrument.") \
    _(sortino, DECIMAL, HEADLINE, "Sortino ratio", "`return_annual_pct` over the annual deviation of the losses.") \
    _(calmar, DECIMAL, IN_ACCOUNT | IN_CSV, "Calmar ratio", "`return_annual_pct` over the deepest drawdown.") \
    _(beta, DECIMAL, IN_ACCOUNT, "Beta", "How far the account moves with the instrument, by log returns.") \
    _(alpha_pct, CHANGE, 0, "Alpha", "The return, less `beta` times that of holding.") \
    _(trades, COUNT, IN_TERMINAL | IN_TRADES | IN_CSV, "Trades", "The closed trades.") \
    _(win_rate_pct, PERCENT, IN_TERMINAL | IN_TRADES | IN_CSV, "Win rate", "The share of trades with a profit.") \
    _(profit_factor, DECIMAL, IN_TERMINAL | IN_TRADES | IN_CSV, "Profit factor", "The sum of the winning trades' returns over that of the losing ones.") \
    _(expectancy_pct, CHANGE, IN_TRADES | IN_CSV, "Mean return", "The mean return of a trade.") \
    _(avg_trade_pct, CHANGE, 0, "Compounded mean return", "The geometric mean return of a trade.") \
    _(best_trade_pct, CHANGE, IN_TRADES, "Best", "The best trade's return.") \
    _(worst_trade_pct, CHANGE, IN_TRADES, "Worst", "The worst trade's return.") \
    _(avg_trade_days, DAYS, IN_TRADES, "Mean length", "The mean length of a trade.") \
    _(max_trade_days, DAYS, IN_TRADES, "Longest", "The length of the longest trade.") \
    _(sqn, DECIMAL, 0, "System quality number", "The mean profit of a trade over its deviation, times the square root of the trades.") \
    _(kelly, DECIMAL, 0, "Kelly fraction", "The share to stake, from the win rate and the mean win and loss.") \
    _(commissions, DECIMAL, IN_CSV, "Commissions", "What the closed trades paid in commissions and fees.") \
    _(exposure_pct, PERCENT, IN_TERMINAL | IN_TRADES | IN_CSV, "Time in market", "The share of bars in which a position was held.")
// clang-format on
