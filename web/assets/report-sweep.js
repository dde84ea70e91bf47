// A sweep as two heat maps: the bars that picked the parameters, and those that came later.
// results/sweep/sweep.h gives the form.

const SWEEP_FIGURES = [
  ["Sharpe ratio", "sharpe", format.decimal],
  ["Return", "return_pct", (value) => format.change(value, 0)],
  ["Max drawdown", "max_drawdown_pct", (value) => format.percent(value, 0)],
];

// A place has one index for each axis. The last axis varies fastest.
const pointAt = ({ axes }, place) =>
  axes.reduce((at, { values }, i) => at * values.length + place[i], 0);

function placeOf({ axes }, point) {
  const place = [];
  for (const { values } of [...axes].reverse()) {
    place.unshift(point % values.length);
    point = Math.floor(point / values.length);
  }
  return place;
}

// `view` is {across, down, place, figure}. With one axis, `down` is -1.
function heatMap(sweep, { across, down, place, figure }, stretch) {
  const readout = h("p.note", { role: "status" });
  const [name, key, show] = SWEEP_FIGURES[figure];
  const scale = heatScale(
    sweep.points.flatMap((point) => [point.earlier?.[key], point.later?.[key]]),
  );
  const [columns, rows] = [sweep.axes[across].values, sweep.axes[down]?.values ?? [""]];
  const cell = (x, y) => {
    const index = pointAt(
      sweep,
      place.map((own, axis) => (axis === across ? x : axis === down ? y : own)),
    );
    const point = sweep.points[index];
    const value = point[stretch]?.[key];
    const detail =
      point.error ?? `${name} ${show(value)}, ${format.plural(point[stretch]?.trades, "trade")}`;
    const text = point.status === "failed" ? "×" : show(value);
    const element = heatCell(value, scale, text, `${format.values(point.params)}\n${detail}`);
    element.addEventListener("click", () => fill(readout, element.title.replace("\n", ": ")));
    element.classList.toggle("chosen", index === sweep.chosen?.point);
    return element;
  };
  const label = (value) => h("th", format.value(value));
  const head = [
    h("tr", h("td"), h("th.across", { colspan: columns.length }, sweep.axes[across].name)),
    h("tr", h("th", sweep.axes[down]?.name), columns.map(label)),
  ];
  const body = rows.map((value, y) =>
    h(
      "tr",
      h("th", format.value(value)),
      columns.map((_, x) => cell(x, y)),
    ),
  );
  const map = h("div.scroll", h("table.heat.grid", h("thead", head), h("tbody", body)));
  requestAnimationFrame(() => {
    map.scrollLeft = (map.querySelector(".chosen")?.offsetLeft ?? 0) - map.clientWidth / 2;
  });
  return [map, readout];
}

function viewControls({ axes }, view, redraw) {
  const names = axes.map(({ name }) => name);
  const control = (label, choices, chosen, apply) =>
    select(label, choices, chosen, (index) => {
      apply(index);
      redraw(label);
    });
  const direction = (label, own, other) =>
    control(label, names, view[own], (axis) => {
      if (axis === view[other]) view[other] = view[own];
      view[own] = axis;
    });
  return [
    control(
      "Show",
      SWEEP_FIGURES.map(([name]) => name),
      view.figure,
      (index) => (view.figure = index),
    ),
    axes.length > 2 && [direction("Across", "across", "down"), direction("Down", "down", "across")],
    axes.map(
      ({ name, values }, axis) =>
        axis !== view.across &&
        axis !== view.down &&
        control(
          name,
          values.map(format.value),
          view.place[axis],
          (index) => (view.place[axis] = index),
        ),
    ),
  ];
}

function heatMaps(sweep) {
  const place = placeOf(sweep, sweep.chosen?.point ?? 0);
  const view = {
    across: Math.min(sweep.axes.length - 1, 1),
    down: sweep.axes.length > 1 ? 0 : -1,
    place,
    figure: 0,
  };
  const element = h("div.stack");
  function redraw(focused) {
    fill(
      element,
      h("div.controls", viewControls(sweep, view, redraw)),
      h(
        "div.pair",
        part(
          `In sample, before ${format.date(sweep.split, sweep.timezone)}`,
          heatMap(sweep, view, "earlier"),
        ),
        part("Out of sample", heatMap(sweep, view, "later")),
      ),
      note(
        "The outline is the chosen combination, and × one that failed. Press one for its trades. An edge shows on both sides, and over a wide patch.",
      ),
    );
    [...element.querySelectorAll("label")]
      .find((label) => label.firstChild.data === focused)
      ?.focus();
  }
  redraw();
  return element;
}

function sweepFacts(sweep, benchmark) {
  const { chosen, holdout, walk_forward: walk, deflated_sharpe: deflated, trials } = sweep;
  // The ratio is worked out as in the heat maps, so that one point has one.
  const stretch = (own, sharpe) =>
    own && [
      change(own.metrics.return_pct),
      ` against ${format.change(own.buy_hold.return_pct)} for ${benchmark}, Sharpe ratio`,
      ` ${format.decimal(sharpe)}, ${format.span({ ...own, timezone: sweep.timezone })}`,
    ];
  return facts([
    [
      "Chosen",
      chosen && format.values(chosen.params) + (chosen.result ? ` (result ${chosen.result})` : ""),
    ],
    ["Out of sample", stretch(holdout, sweep.points[chosen?.point]?.later?.sharpe)],
    ["Walk-forward", stretch(walk, walk?.luck?.sharpe?.annual)],
    [
      "Deflated Sharpe ratio",
      deflated &&
        `${format.probability(deflated.probability)}, counting ${format.plural(trials, "trial")}; ` +
          `chance alone would reach a Sharpe ratio of ${format.decimal(deflated.best_by_chance)}`,
    ],
  ]);
}

function foldsTable(folds) {
  const columns = [
    { name: "Fold", left: true, cell: format.span },
    {
      name: "Picked",
      left: true,
      cell: (fold) => format.values(fold.params) || "none, so it held cash",
    },
    { name: "In-sample Sharpe", cell: (fold) => format.decimal(fold.earlier?.sharpe) },
    { name: "Out-of-sample Sharpe", cell: (fold) => format.decimal(fold.later?.sharpe) },
    { name: "Return", cell: (fold) => change(fold.later?.return_pct) },
    { name: "Trades", cell: (fold) => format.count(fold.later?.trades) },
  ];
  return folds && folded(`The ${folds.length} walk-forward folds`, table(columns, folds));
}

function sweepSection({ sweeps = [] }, result) {
  if (sweeps.length === 0) return null;
  const benchmark = result.portfolio ? "the benchmark" : "buy and hold";
  const body = h("div.stack");
  const isOwn = ({ chosen, based_on: base }) => [chosen?.result, base].includes(result.number);
  function show(index) {
    const sweep = sweeps[index];
    const { grade, sentence, reasons } = sweep.verdict ?? {};
    fill(
      body,
      sentence && h(`div.notice.stack.tight.${toneOf(grade)}`, h("b", sentence), points(reasons)),
      !isOwn(sweep) &&
        note(`This sweep is of ${sweep.based_on ? `result ${sweep.based_on}` : "another result"}, and not of the one above.`),
      heatMaps(sweep),
      sweepFacts(sweep, benchmark),
      foldsTable(sweep.walk_forward?.folds),
    );
  }
  const names = sweeps.map(
    ({ number, data, axes }) =>
      `${number}. ${axes.map(({ name }) => name).join(", ")} on ${format.data(data)}`,
  );
  const made = sweeps.findIndex(({ chosen }) => chosen?.result === result.number);
  const own = made >= 0 ? made : sweeps.findLastIndex(isOwn);
  const first = own >= 0 ? own : sweeps.length - 1;
  show(first);
  return section(
    "Sweep",
    sweeps.length > 1 ? select("Sweep", names, first, show) : note(names[0]),
    body,
  );
}
