// Equity beside buy-and-hold, and the drawdown of each.

function equitySection(series) {
  const viewport = new Viewport(series, "Equity and drawdown", 1);
  const money = (value) =>
    `${format.count(value)} (${format.change((value / series.equity[0] - 1) * 100, 1)})`;
  const equity = viewport.add({
    tall: true,
    lead: ({ end }) => h("b", series.formatTime(series.time[end - 1])),
    layers: [
      { name: "Strategy", values: series.equity, colour: "accent", width: 1.8, format: money },
      { name: series.benchmark, values: series.held, colour: "held", format: money },
    ],
  });
  const depth = { merge: MERGE.lowest, read: MERGE.last, format: format.percent, width: 1 };
  viewport.add({
    hasTimes: true,
    ceiling: 0,
    axis: (value) => `${format.exact(value)}%`,
    layers: [
      { ...depth, name: "Drawdown", values: drawdownOf(series.equity), colour: "down", fill: true },
      { ...depth, name: series.benchmark, values: drawdownOf(series.held), colour: "held" },
    ],
  });
  return section("Equity", [logToggle(equity), viewport.controls()], viewport.element);
}
