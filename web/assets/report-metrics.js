// What each metric is called, and how it is written, wherever a page lists it.

// METRIC_ROWS is results/metrics/table.h. The count of cancelled orders follows that of the trades.
const CANCELLED = { key: "cancelled", name: "Orders cancelled", brief: "Cancelled" };
const isOwnGain = ({ kind, key }) => kind === "CHANGE" && key !== "buy_hold_return_pct";
const METRICS = METRIC_ROWS.flatMap((row) =>
  row.key === "trades" ? [row, { ...row, ...CANCELLED }] : [row],
).map((row) => ({
  ...row,
  show: isOwnGain(row) ? change : format[row.kind.toLowerCase()],
}));

// cost: [name, its sign in the account]
const COSTS = {
  commission: ["Commissions and fees", -1],
  spread: ["Spread", -1],
  slippage: ["Slippage", -1],
  borrow: ["Borrowing", -1],
  funding: ["Funding", -1],
  interest: ["Interest on cash", 1],
  dividends: ["Dividends", 1],
};

// A stored result may have its standard Sharpe ratio only among its tests of luck.
const metricsOf = ({ metrics, luck, orders }) => ({
  sharpe_standard: luck?.sharpe?.annual,
  cancelled: orders?.cancelled,
  ...metrics,
});

// What a result is compared with.
const benchmarkOf = ({ portfolio }) =>
  portfolio ? format.data(portfolio.benchmark ?? "Equal weights") : "Buy and hold";

// The figures of several results, some of which may be portfolios.
const figuresOver = (rows, results) =>
  rows.map((row) =>
    row.key === "buy_hold_return_pct" && results.some((result) => result?.portfolio)
      ? { ...row, name: "Benchmark", brief: "Benchmark" }
      : row,
  );

// Returns {key, name, brief, show} for each of the metrics that `keys` names, between spaces.
const figures = (keys) => keys.split(/\s+/).map((key) => METRICS.find((row) => row.key === key));
