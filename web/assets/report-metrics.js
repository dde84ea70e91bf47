// What each metric is called, and how it is written, wherever a page lists it.

// metric: [name, format, a shorter name for the head of a column]
const METRICS = {
  return_pct: ["Return", change],
  buy_hold_return_pct: ["Buy and hold", format.change],
  cagr_pct: ["Return a year", change],
  equity_final: ["Final equity", format.decimal],
  volatility_annual_pct: ["Volatility a year", format.percent],
  sharpe: ["Sharpe ratio", format.decimal, "Sharpe"],
  sortino: ["Sortino ratio", format.decimal],
  max_drawdown_pct: ["Max drawdown", format.percent, "Drawdown"],
  max_drawdown_days: ["Longest drawdown", format.days],
  calmar: ["Calmar ratio", format.decimal],
  beta: ["Beta", format.decimal],
  trades: ["Trades", format.count],
  win_rate_pct: ["Win rate", format.percent],
  profit_factor: ["Profit factor", format.decimal],
  expectancy_pct: ["Mean return", change],
  best_trade_pct: ["Best", change],
  worst_trade_pct: ["Worst", change],
  avg_trade_days: ["Mean length", format.days],
  max_trade_days: ["Longest", format.days],
  exposure_pct: ["Time in market", format.percent],
  commissions: ["Commissions", format.decimal],
};

// Returns {key, name, brief, show} for each of the metrics that `keys` names, between spaces.
const figures = (keys) =>
  keys.split(/\s+/).map((key) => {
    const [name, show, brief = name] = METRICS[key];
    return { key, name, brief, show };
  });
