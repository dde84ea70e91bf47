// How much of the result could be luck. results/luck/luck.h gives the form.

const OUTCOMES = {
  true: ["good", "Holds"],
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

function countTest({ count: trades, bets: count = trades, needed, too_few: tooFew }) {
  const scale = Math.max(count, 2 * needed);
  const meaning = `With fewer than ${needed}, the other tests say little. Trades that overlap count once.`;
  return luckTest(
    "Enough trades",
    !tooFew,
    format.count(count),
    meter(0, count / scale, needed / scale),
    meaning,
  );
}

function timingTest({ draws, beaten_pct: beaten, p_value: chance }, { confidence }) {
  return luckTest(
    "Better than random timing",
    isNumber(chance) ? chance <= 1 - confidence : null,
    format.percent(beaten, 1),
    meter(0, beaten / 100, confidence),
    `The share that it beat of ${draws ? format.count(draws) : "the"} runs with the same trades at random times.`,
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

function periodsTable({ unit, profitable, return_without_best_pct: withoutBest, rows }) {
  const columns = [
    { name: format.words(unit), left: true, cell: (row) => row.label },
    { name: "Strategy", cell: (row) => change(row.return_pct) },
    { name: "Buy and hold", cell: (row) => format.change(row.buy_hold_return_pct) },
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
  return section(
    "Luck",
    note("A mark is the level that a test asks for"),
    h(
      "div.tests",
      countTest(luck.trades),
      probabilityTest(
        "Sharpe ratio above zero",
        luck.sharpe,
        result,
        "Its probability, given the length, skew and tails of the returns.",
      ),
      probabilityTest(
        "More than the market",
        luck.beyond_market,
        result,
        "The same, once the market's own move is taken away.",
      ),
      timingTest(luck.random_timing, thresholds),
      bootstrapTest(luck.bootstrap),
      costTest(luck.costs, thresholds),
    ),
    periodsTable(luck.periods),
  );
}
