// A portfolio's weights, exposure and turnover over time, and what each instrument made.

/* global MERGE, badge, colour, format, h, note, profitOf, section, sortedTable, tile,
   unpack, unpackAll */
/* exported holdingsSection, instrumentsSection */

const wholePercent = (value) => format.percent(value, 0);
const percentAxis = (value) => `${format.exact(value)}%`;

// Calls `draw` with each bucket, and its left and right edges in whole pixels.
function eachColumn({ dygraph: graph }, viewport, draw) {
  for (const bucket of viewport.buckets)
    draw(bucket, ...[bucket.start, bucket.end].map((bar) => Math.round(graph.toDomXCoord(bar))));
}

// Of several bars that are drawn as one, it shows the last.
function plotStack(event, viewport, bands) {
  const { drawingContext: context, dygraph: graph } = event;
  const colours = bands.map((band) => colour(band.colour));
  const pixel = (value) => Math.round(graph.toDomYCoord(value));
  eachColumn(event, viewport, ({ end }, left, right) => {
    const reached = { long: 0, short: 0 };
    bands.forEach(({ values }, i) => {
      const side = values[end - 1] < 0 ? "short" : "long";
      const from = pixel(reached[side]);
      reached[side] += values[end - 1];
      context.fillStyle = colours[i];
      context.fillRect(left, from, right - left, pixel(reached[side]) - from);
    });
  });
  context.fillStyle = colour("text");
  context.fillRect(event.plotArea.x, pixel(0), event.plotArea.w, 1);
}

function bandsOf({ named, weights, others }, instruments) {
  const { long, short } = unpackAll(others);
  const hasShorts = short.some(Boolean);
  return [
    ...named.map((place, i) => ({
      name: instruments[place].symbol.slice(0, 24),
      values: unpack(weights[i]),
      colour: `series-${i}`,
    })),
    { name: hasShorts ? "Others, long" : "Others", values: long, colour: "others" },
    { name: "Others, short", values: short, colour: "others" },
  ].filter(({ values }) => values.some(Boolean));
}

function addWeightsPane(viewport, bands) {
  const { series } = viewport;
  const total = (side) =>
    series.time.map((_, bar) => bands.reduce((sum, { values }) => sum + side(values[bar], 0), 0));
  const [top, bottom] = [total(Math.max), total(Math.min)];
  const plotter = () => {};
  viewport.add({
    tall: true,
    axis: percentAxis,
    floor: bottom.some(Boolean) ? undefined : 0,
    lead: ({ end }) => h("b", series.formatTime(series.time[end - 1])),
    layers: [
      ...bands.map((band) => ({
        ...band,
        plotter,
        isBlock: true,
        format: (value) => h("span.weight", value ? format.percent(value, 1) : "–"),
      })),
      { values: bottom, plotter },
      { values: top, plotter: (event) => plotStack(event, viewport, bands) },
    ],
  });
}

function addExposurePanes(viewport, { gross, net, turnover }) {
  const isLongOnly = gross.every((value, bar) => value === net[bar]);
  const line = (name, values, tone) => ({ name, values, colour: tone, format: wholePercent });
  viewport.add({
    axis: percentAxis,
    floor: net.some((value) => value < 0) ? undefined : 0,
    layers: isLongOnly
      ? [line("Exposure", gross, "accent")]
      : [
          { ...line("Gross exposure", gross, "accent"), merge: MERGE.highest },
          line("Net exposure", net, "series-0"),
        ],
  });
  function plotter(event) {
    const { drawingContext: context, dygraph: graph } = event;
    context.fillStyle = colour("held");
    eachColumn(event, viewport, ({ start, end }, left, right) => {
      const top = graph.toDomYCoord(MERGE.highest(turnover, start, end));
      context.fillRect(left, top, right - left, graph.toDomYCoord(0) - top);
    });
  }
  viewport.add({
    hasTimes: true,
    axis: percentAxis,
    floor: 0,
    layers: [{ ...line("Turnover of a bar", turnover, "held"), merge: MERGE.highest, plotter }],
  });
}

function holdingsSection(series, packed, { instruments }) {
  const viewport = new Viewport(series, "Weights, exposure and turnover", 1);
  addWeightsPane(viewport, bandsOf(packed, instruments));
  addExposurePanes(viewport, unpackAll(packed.exposure));
  const caption = note(
    "The weights that each rebalance asked for, with longs above the line and shorts below. ",
    "Exposure is what was held at each close, as prices moved. All are shares of the equity.",
  );
  return section("Weights", viewport.controls(), viewport.element, caption);
}

function portfolioTiles(sums) {
  return h(
    "div.tiles.inset",
    tile(
      "Instruments",
      format.count(sums.instruments),
      `${format.decimal(sums.mean_holdings, 1)} held on average`,
      sums.delisted > 0 && `${format.count(sums.delisted)} delisted while held`,
    ),
    tile("Rebalances", format.count(sums.rebalances)),
    tile("Turnover a year", wholePercent(sums.turnover_annual_pct), "Purchases and sales"),
    tile(
      "Gross exposure",
      wholePercent(sums.gross_exposure_pct),
      `At most ${wholePercent(sums.max_gross_exposure_pct)}`,
      `Net ${wholePercent(sums.net_exposure_pct)}`,
    ),
  );
}

// Returns a function that draws a profit as a bar from zero, on a scale that holds them all.
function profitBars(instruments) {
  const profits = [0, ...instruments.map(({ profit }) => profit ?? 0)];
  const [low, high] = [Math.min(...profits), Math.max(...profits)];
  const share = (value) => `${(100 * value) / (high - low || 1)}%`;
  return (profit) => {
    const style = { left: share(Math.min(profit, 0) - low), width: share(Math.abs(profit)) };
    return h(`div.profit-bar.${profit < 0 ? "bad" : "good"}`, h("i", { style }));
  };
}

function instrumentsSection({ portfolio, instruments }) {
  if (!portfolio) return null;
  const column = (name, key, show) => ({
    name,
    key: (row) => row[key],
    cell: (row) => show(row[key]),
  });
  const bar = profitBars(instruments);
  const symbol = (row) => [h("span.symbol", row.symbol), row.delisted && badge("unsure", "Delisted")];
  const columns = [
    { name: "Symbol", left: true, key: (row) => row.symbol, cell: symbol },
    column("Profit", "profit", profitOf),
    { left: true, cell: (row) => bar(row.profit) },
    column("Mean weight", "mean_weight_pct", (value) => format.percent(value, 2)),
    column("Time held", "exposure_pct", wholePercent),
    column("Turnover a year", "turnover_annual_pct", wholePercent),
  ];
  const { controls, body } = sortedTable(columns, instruments, columns[1], -1);
  return section("Instruments", controls, portfolioTiles(portfolio), body);
}
