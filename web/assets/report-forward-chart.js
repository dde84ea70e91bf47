// The return since approval, inside the range that the backtest led one to expect.

function plotRange({ drawingContext: context, dygraph: graph }, { low, high }) {
  const edge = (values) => values.map((value, i) => graph.toDomCoords(i + 0.5, value));
  context.save();
  context.beginPath();
  for (const point of [...edge(high), ...edge(low).reverse()]) context.lineTo(...point);
  Object.assign(context, { fillStyle: colour("forward"), globalAlpha: 0.15 });
  context.fill();
  context.restore();
}

// Bars that are dated before the approval could have been seen, so they are set off.
// The curve's points are spread evenly over the bars.
function backfilledStretch({ backfilled_bars: count, bars }, time) {
  const to = count === bars ? time.length : 0.5 + (count / bars) * (time.length - 1);
  return count > 0 ? { from: 0, to, label: "Back-filled", colour: "warn" } : null;
}

function forwardChart(forward, onShowAll, benchmark) {
  const { curve, expected } = forward;
  const time = curve.time.map((iso) => onClock(Date.parse(iso), forward.timezone));
  const column = (name) => curve[name].map((value) => value ?? NaN);
  const stretch = backfilledStretch(forward, time);
  const series = { time, count: time.length, formatTime: timeFormat(time), stretch };
  const viewport = new Viewport(series, "The return since approval, and its expected range", 1);
  const brief = (value) => format.change(value, 1);
  const range = expected && { low: column("low_pct"), high: column("high_pct") };
  const rangeLayers = range
    ? [
        { values: range.low, plotter: () => {} },
        {
          name: "Expected",
          values: range.high,
          colour: "forward",
          isArea: true,
          plotter: (event) => plotRange(event, range),
          describe: ({ end }) =>
            format.range({ low: range.low[end - 1], high: range.high[end - 1] }),
        },
        { values: column("median_pct"), colour: "forward", width: 1, dashes: [4, 4] },
      ]
    : [];
  viewport.add({
    tall: true,
    hasTimes: true,
    axis: (value) => `${format.exact(value)}%`,
    lead: ({ end }) => h("b", series.formatTime(time[end - 1])),
    // The last is drawn on top.
    layers: [
      ...rangeLayers,
      { name: benchmark, values: column("buy_hold_pct"), colour: "held", format: brief },
      {
        name: "Strategy",
        values: column("return_pct"),
        colour: "forward",
        width: 2.4,
        format: brief,
      },
    ],
  });
  const meaning =
    expected &&
    `The band holds ${format.percent(expected.confidence * 100, 0)} of ${format.count(expected.resamples)} histories drawn from the backtest's own returns, and the dashed line is their middle. `;
  const link =
    onShowAll && h("button.link", { onclick: onShowAll }, "Show it with the backtest's bars");
  return h("div.stack.tight", viewport.element, note(meaning, link));
}
