// How much of the result could be luck. results/luck/luck.h gives the form.

const OUTCOMES = {
  true: ["good", "Passes"],
  false: ["unsure", "Falls short"],
  null: ["plain", "Not measured"],
};

// A bar from `from` to `to`, with a mark at the threshold; all as shares of the width.
function meter(from, to, mark) {
  const share = (value) => Math.min(Math.max(value || 0, 0), 1) * 100;
  const style = { left: `${share(from)}%`, width: `${share(to) - share(from)}%` };
  return h("div.meter", h("i", { style }), h("b", { style: { left: `${share(mark)}%` } }));
}

// `holds` is a key of OUTCOMES.
function luckTest(name, holds, value, gauge, meaning) {
  const [tone, word] = OUTCOMES[holds];
  const head = h("div.card-head", h("h3", name), badge(tone, word));
  return h(`div.test.${tone}`, head, holds !== null && [h("strong", value), gauge], note(meaning));
}

function probabilityTest(name, { probability, deflated }, { trials, thresholds }, meaning) {
  const alone = ` It allows for ${format.count(trials)} trials, and alone would be ${format.probability(probability)}.`;
  return luckTest(
    name,
    isNumber(deflated) ? deflated >= thresholds.confidence : null,
    format.probability(deflated),
    meter(0, deflated, thresholds.confidence),
    [meaning, trials > 1 && isNumber(deflated) && alone],
  );
}

function drawsTest(name, { draws, beaten_pct: beaten, p_value: chance }, confidence, meaning) {
  return luckTest(
    name,
    isNumber(chance) ? chance <= 1 - confidence : null,
    format.probability(isNumber(beaten) ? beaten / 100 : null),
    meter(0, beaten / 100, confidence),
    `How many it beat of ${draws ? format.count(draws) : "the"} simulations with ${meaning}`,
  );
}

// A portfolio needs one of its two tests, so each asks for more.
function drawsTests({ random_picks: picks, random_timing: timing }, { confidence }) {
  const timed = "Better than random timing";
  if (!picks) return drawsTest(timed, timing, confidence, "the same trades at random times.");
  const shared = (1 + confidence) / 2;
  return [
    drawsTest(
      "Better than random picks",
      picks,
      shared,
      picks.draws
        ? "the same weights on random instruments. Either this or the timing must hold."
        : "other picks. Its own never change, so they could be hindsight, and are not tested.",
    ),
    drawsTest(
      timed,
      timing,
      shared,
      "the same weights at random times. Either this or the picks must hold.",
    ),
  ];
}

function stretchTest({ beyond_market_without_best_fifth: ratio }) {
  return (
    isNumber(ratio) &&
    luckTest(
      "More than one good call",
      ratio > 0,
      format.decimal(ratio),
      meter(0.5 + Math.min(ratio, 0) / 2, 0.5 + Math.max(ratio, 0) / 2, 0.5),
      "The Sharpe ratio beyond the market, without the best fifth of the test.",
    )
  );
}

function bootstrapTest({ confidence, return_annual_pct: { low, high } }) {
  const [left, right] = [Math.min(low, 0), Math.max(high, 0)];
  const place = (value) => 0.1 + (0.8 * (value - left)) / (right - left || 1);
  return luckTest(
    "Return a year, resampled",
    isNumber(low) && isNumber(high) ? low > 0 : null,
    format.range({ low, high }),
    meter(place(low), place(high), place(0)),
    `Where ${format.percent(confidence * 100, 0)} of resampled histories fall. The mark is zero.`,
  );
}

function costTest({ commission, break_even_commission: limit }, { break_even_commission: needed }) {
  const scale = Math.max(limit, needed) * 1.25;
  const paid = isNumber(commission) ? ` The test paid ${format.percent(commission * 100, 3)}.` : "";
  return luckTest(
    "Survives costs",
    limit >= needed,
    isNumber(limit) ? format.percent(limit * 100, 3) : "No profit",
    meter(0, limit / scale, needed / scale),
    `The commission at which the profit is gone.${paid}`,
  );
}

function periodsTable({ unit, profitable, return_without_best_pct: withoutBest, rows }, held) {
  const columns = [
    { name: format.words(unit), left: true, cell: (row) => row.label },
    { name: "Strategy", cell: (row) => change(row.return_pct) },
    { name: held, cell: (row) => format.change(row.buy_hold_return_pct) },
    { name: "Trades", cell: (row) => format.count(row.trades) },
  ];
  const rest = isNumber(withoutBest)
    ? `; without the best, it returned ${format.change(withoutBest, 1)}`
    : "";
  return folded(
    `Profitable in ${profitable} of ${format.plural(rows.length, unit)}${rest}`,
    table(columns, rows),
  );
}

function luckSection(result) {
  const { luck, metrics, thresholds } = result;
  if (!luck) return null;
  if (gradeOf(result) === "invalid")
    return section(
      "Luck",
      null,
      empty("The result is invalid, so tests of luck would mean nothing."),
    );
  if (metrics.trades === 0)
    return section("Luck", null, empty("With no trades, there is nothing to test."));
  const bets = luck.trades.bets ? `${format.plural(luck.trades.bets, "separate bet")}. ` : "";
  return section(
    "Luck",
    note(`${bets}The mark on each bar is the level needed to pass`),
    h(
      "div.tests",
      probabilityTest(
        "Sharpe ratio above zero",
        luck.sharpe,
        result,
        "Its probability, given the length, skew and tails of the returns.",
      ),
      probabilityTest(
        "Beyond the market",
        luck.beyond_market,
        result,
        "The same, once the market's own move is taken away.",
      ),
      stretchTest(luck.periods),
      drawsTests(luck, thresholds),
      bootstrapTest(luck.bootstrap),
      costTest(luck.costs, thresholds),
    ),
    periodsTable(luck.periods, result.portfolio ? "Benchmark" : "Buy and hold"),
  );
}
