// A page of runs as a table. On a phone the style turns each row into a card.

import { runUrl } from "./addresses.js";
import { change, format, h, metricsOf, note, rulesBadge } from "./report.js";
import { standingBadge } from "./run-standing.js";
import { SOURCE_NAMES, ago, dotted, kinOf, titleOf } from "./words.js";

const excess = ({ return_pct: own, buy_hold_return_pct: held }) =>
  own === null || held === null ? null : own - held;

const tradesOf = ({ trades, cancelled }) => [
  format.count(trades),
  cancelled > 0 && note(`${format.count(cancelled)} cancelled`),
];

// [name, the API's sort, cell]
const FIGURES = [
  ["Return", "return", (metrics) => change(metrics.return_pct)],
  ["Vs buy & hold", "excess", (metrics) => format.change(excess(metrics))],
  ["Sharpe", "sharpe", (metrics) => format.decimal(metrics.sharpe_standard)],
  ["Drawdown", "drawdown", (metrics) => format.percent(metrics.max_drawdown_pct)],
  ["Trades", "trades", tradesOf],
];

// These have a column only while the list is sorted by them.
const FOR_SORTING = [
  ["Return a year", "cagr", (metrics) => change(metrics.cagr_pct)],
  ["Sortino", "sortino", (metrics) => format.decimal(metrics.sortino)],
  ["Win rate", "win_rate", (metrics) => format.percent(metrics.win_rate_pct)],
];

const figuresFor = (sort) => [...FIGURES, ...FOR_SORTING.filter(([, key]) => key === sort)];

function row(run, selection, sort) {
  const { result } = run;
  const box = h("input", {
    type: "checkbox",
    id: `pick-${run.run}`,
    "aria-label": `Select ${titleOf(run)}`,
    checked: selection.has(run.run),
    onchange: () => selection.mark(run, box.checked),
  });
  const link = { href: runUrl(run, result), id: `open-${run.run}`, title: titleOf(run) };
  const strategy = result?.strategy !== titleOf(run) && result?.strategy;
  const origin = run.parent ? kinOf(run.kind) : SOURCE_NAMES[run.kind];
  return h(
    run.grade === "invalid" ? "tr.invalid" : "tr",
    h("td.pick", h("label", box)),
    h(
      "td.left.title",
      h("a.name", link, titleOf(run)),
      note(dotted(origin, strategy, result && format.data(result.data), run.run)),
    ),
    h("td.left.standing", standingBadge(run), result && rulesBadge(result)),
    figuresFor(sort).map(([name, key, cell]) =>
      result
        ? h(
            key === sort ? "td.figure.sorted" : "td.figure",
            { "data-name": name },
            h("span", cell(metricsOf(result))),
          )
        : h("td.none", "–"),
    ),
    h("td.when", ago(run.created)),
  );
}

export function runTable(runs, { selection, sort, onSort }) {
  const heading = (name, key, isSorted = sort === key) =>
    h(
      "th",
      { "aria-sort": isSorted && (sort === "oldest" ? "ascending" : "descending") },
      h("button.link", { id: `sort-${name}`, onclick: () => onSort(key) }, name),
    );
  const isWhole = () => runs.every((run) => selection.has(run.run));
  const all = h("input", {
    type: "checkbox",
    id: "pick-all",
    "aria-label": "Select all on this page",
    checked: isWhole(),
    onchange() {
      const isOn = all.checked;
      for (const box of element.querySelectorAll("tbody input"))
        if (box.checked !== isOn) box.click();
    },
  });
  const head = h(
    "tr",
    h("th.pick", h("label", all)),
    h("th.left", "Strategy"),
    h("th.left", "Outcome"),
    figuresFor(sort).map(([name, key]) => heading(name, key)),
    heading("Started", sort === "newest" ? "oldest" : "newest", /^(newest|oldest)$/.test(sort)),
  );
  const element = h(
    "table.runs",
    h("thead", head),
    h(
      "tbody",
      { onchange: () => (all.checked = isWhole()) },
      runs.map((run) => row(run, selection, sort)),
    ),
  );
  return element;
}
