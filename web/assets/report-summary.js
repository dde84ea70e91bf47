// The top of the page: what was tested, the verdict, and the figures.

const GRADE_TONES = { invalid: "bad", no_evidence: "unsure", worth_watching: "good" };
const CHECK_NAMES = { lookahead: "Look-ahead check", audit: "Audit" };
const CHECK_OUTCOMES = { pass: ["good", "passed"], fail: ["bad", "failed"] };
const STATUSES = {
  rejected: ["bad", "Rejected", "the code did not pass the safety check, so it never ran."],
  failed: ["bad", "Failed", "the run stopped before it had a result."],
  awaiting_approval: ["unsure", "Awaiting approval", "nothing runs until the code is approved."],
};

const ACCOUNT_FIGURES = METRICS.filter((row) => row.table === "account");
const TRADE_FIGURES = METRICS.filter((row) => row.table === "trades");
const RESULT_FIGURES = figures(`return_pct buy_hold_return_pct sharpe_standard max_drawdown_pct
  trades cancelled`);

// A schedule's results are its forward record's business.
const backtestsOf = (run) => run.results?.filter((result) => !result.schedule) ?? [];
const failedChecks = (result) =>
  Object.keys(result.checks ?? {}).filter((name) => result.checks[name] === "fail");
const gradeOf = (result) => (failedChecks(result).length ? "invalid" : result.verdict?.grade);
const toneOf = (grade) => GRADE_TONES[grade] ?? "plain";

function checkBadge(name, outcome) {
  const [tone, word] = CHECK_OUTCOMES[outcome] ?? ["plain", "not run"];
  return badge(tone, `${CHECK_NAMES[name] ?? format.words(name)} ${word}`);
}

const rulesBadge = (result) => result.rules === "library" && badge("unsure", "backtesting.py’s rules");

function heading({ run, spec }, result) {
  const tested = result && [
    `${result.strategy} on ${format.data(result.data)}`,
    format.plural(result.bars, "bar"),
    format.span(result) + (result.timezone ? `, ${result.timezone} time` : ""),
  ];
  const line = [...(tested ?? []), `run ${run.run}`].join(" · ");
  return h("div.heading", h("h1", [spec?.name || run.title || run.run]), h("p.soft", line));
}

// The sentence's first words, up to its colon, take the grade's colour.
function verdictCard(tone, sentence, ...body) {
  const [, lead, rest] = sentence.match(/^([^:]*:)?(.*)$/s);
  return h(`section.card.stack.verdict.${tone}`, h("h2", h("b", lead), rest), body);
}

function runNotices({ run, provenance }, result) {
  const warnings = [...(result?.warnings ?? []), ...(run.warnings ?? [])];
  const reasons = result?.verdict?.reasons ?? [];
  const failed = backtestsOf(run).find(
    (other) => other.attempt === result.attempt && failedChecks(other).length,
  );
  return [
    provenance?.intact === false &&
      notice("bad", "Changed files.", "This run is not as rbi wrote it; see Provenance."),
    run.error && notice("bad", `Stopped at ${run.error.stage}.`, run.error.message),
    result &&
      result.code_sha256 !== run.code_sha256 &&
      notice("unsure", "Older code.", "The run's code has changed since this result."),
    failed &&
      gradeOf(result) !== "invalid" &&
      notice(
        "bad",
        "A failed check.",
        `The same code failed one in result ${failed.number}, on ${format.data(failed.data)}.`,
      ),
    warnings
      .filter(({ message }) => !reasons.includes(message))
      .map(({ kind, message }) => notice("unsure", `${format.words(kind)}:`, message)),
  ];
}

function verdictOfStatus(content) {
  const { status } = content.run;
  const [tone, lead, rest] = STATUSES[status] ?? [
    "plain",
    format.words(status),
    "there is no result.",
  ];
  return verdictCard(tone, `${lead}: ${rest}`, runNotices(content));
}

function verdictOfResult(content, result) {
  const grade = gradeOf(result);
  const unjudged = grade ? "Invalid: a check failed." : "Not judged: these figures may be luck.";
  const checks = { lookahead: "skipped", audit: "skipped", ...result.checks };
  return verdictCard(
    toneOf(grade),
    result.verdict?.sentence ?? unjudged,
    points(result.verdict?.reasons.map((reason) => reason.replace(/^./, (c) => c.toUpperCase()))),
    h(
      "div.controls",
      Object.entries(checks).map((check) => checkBadge(...check)),
      rulesBadge(result),
    ),
    runNotices(content, result),
    termsPart(result),
  );
}

const tile = (name, value, ...asides) =>
  h(
    "div.card.tile",
    h("span.note", name),
    h("strong", value),
    asides.map((aside) => aside && note(aside)),
  );

function tiles(result) {
  const [metrics, held] = [metricsOf(result), result.buy_hold ?? {}];
  const isInvalid = gradeOf(result) === "invalid";
  const versus = (name, key, show, own = show(metrics[key])) =>
    tile(name, own, `${benchmarkOf(result)} ${show(held[key])}`);
  const brief = (value) => format.change(value, value >= 1e4 ? 0 : 1);
  const returned = (name, key) => versus(name, key, brief, gain(metrics[key], brief(metrics[key])));
  return h(
    isInvalid ? "div.tiles.discredited" : "div.tiles",
    returned("Return", "return_pct"),
    returned("Return a year", "cagr_pct"),
    versus("Sharpe ratio", "sharpe_standard", format.decimal),
    versus("Max drawdown", "max_drawdown_pct", (value) => format.percent(value, 1)),
    tile(
      "Trades",
      format.count(metrics.trades),
      result.orders && `${format.plural(metrics.cancelled, "order")} cancelled`,
      `Time in market ${format.percent(metrics.exposure_pct, 0)}`,
    ),
    tile(
      "Win rate",
      format.percent(metrics.win_rate_pct, 1),
      `Profit factor ${format.decimal(metrics.profit_factor)}`,
    ),
  );
}

function costsTable({ costs, metrics, warnings = [], return_before_costs_pct: before }) {
  const isAdjusted = warnings.some(({ kind }) => kind === "adjusted_prices");
  const show = (key, amount) =>
    key === "dividends" && isAdjusted && !amount
      ? "any are in the prices"
      : format.signed(COSTS[key][1] * amount);
  const amounts = Object.entries(costs ?? { commission: metrics.commissions });
  const rows = [
    ...amounts.map(([key, amount]) => [COSTS[key][0], show(key, amount)]),
    costs && ["Return before costs", change(before)],
    ["Return", change(metrics.return_pct)],
  ];
  const columns = [
    { name: "Paid and received", left: true, cell: ([name]) => name },
    { name: "Strategy", cell: ([, value]) => value },
  ];
  return table(columns, rows.filter(Boolean));
}

function fillsPart({ rules, orders, corrections = [], timezone, portfolio }) {
  const counts = ["placed", "filled", "trimmed", "cancelled"].map(
    (key) => `${format.count(orders?.[key])} ${key}`,
  );
  const leverage = orders?.leverage_needed && `${format.decimal(orders.leverage_needed)} times`;
  const describe = ({ message, count, first }) =>
    `${format.words(message)}: ${count > 1 ? `${format.count(count)} times, from` : "on"} ${format.date(first, timezone)}.`;
  const summary =
    rules === "library"
      ? "These figures are from backtesting.py’s rules, which rbi’s own broker corrects. To compare, rerun on the native engine."
      : corrections.length
        ? "rbi’s broker departed from backtesting.py’s rules in these ways."
        : "None: backtesting.py’s rules give the same fills.";
  return h(
    "div.stack",
    orders &&
      part(
        "Orders",
        h("p", `${counts.join(", ")} for lack of cash`),
        leverage && facts([["Leverage needed", leverage]]),
      ),
    !portfolio && part("Corrections", h("p", summary), points(corrections.map(describe))),
  );
}

const costsSection = (result) =>
  section("Costs", null, h("div.pair", costsTable(result), fillsPart(result)));

function describeSources({ with: series = [], lag = [], currency = [], fx = [] } = {}) {
  const named = (text) => text.split("=").map(format.data).join(" = ");
  return [
    ...[...series, ...fx].map(named),
    ...lag.map((text) => `lag of ${named(text)}`),
    ...currency.map((text) => `currency ${named(text)}`),
  ].join(", ");
}

function figuresSection(result) {
  const names = (name) => ({ name, left: true, cell: (figure) => figure.name });
  const values = (name, source = {}) => ({
    name,
    cell: ({ key, show }) => key in source && show(source[key]),
  });
  const own = values("Strategy", metricsOf(result));
  return section(
    "Figures",
    null,
    h(
      "div.pair",
      table([names("The account"), own, values(benchmarkOf(result), result.buy_hold)], ACCOUNT_FIGURES),
      table([names("The trades"), own], TRADE_FIGURES),
    ),
    facts([
      ["Reads", describeSources(result.sources)],
      ["Parameters", format.values(result.params)],
      ["Settings", describeSettings({ ...result.settings, ...result.data_options })],
    ]),
  );
}

function resultsSection({ run }, shown, onChoose, controls) {
  const results = backtestsOf(run);
  if (results.length < 2) return null;
  const metric = ({ brief, key, show }) => ({
    name: brief,
    cell: (result) => show(metricsOf(result)[key]),
  });
  const pooled = run.pooled && { ...run.pooled, isPooled: true };
  const name = (result) => {
    if (result.isPooled) return h("b", "Pooled");
    const text = `${result.number}. ${format.data(result.data)}`;
    const onclick = () => onChoose(result);
    return result === shown ? h("b", text) : h("button.link", { onclick }, text);
  };
  const verdict = (result) => result.isPooled ? result.has_invalid && badge("bad", "Invalid") : [
    badge(toneOf(gradeOf(result)), format.words(gradeOf(result) ?? "not judged")),
    failedChecks(result).map((check) => checkBadge(check, "fail")),
    rulesBadge(result),
  ];
  const differs = (text) => new Set(results.map(text)).size > 1;
  const ifDiffering = (title, cell) =>
    differs(cell) && { name: title, left: true, cell: (row) => !row.isPooled && cell(row) };
  const columns = [
    { name: "Result", left: true, cell: name },
    { name: "Verdict", left: true, cell: verdict },
    ...figuresOver(RESULT_FIGURES, results).map(metric),
    ifDiffering("Period", format.span),
    ifDiffering("Parameters", (result) => format.values(result.params)),
    ...differingSettings(results).map(({ label, values }) =>
      ifDiffering(label, (result) => values[results.indexOf(result)] ?? "–"),
    ),
    ifDiffering("Code", (result) => `attempt ${result.attempt}`),
  ];
  const rows = pooled ? [...results, pooled] : results;
  const meaning =
    pooled &&
    note(
      `Pooled is one account, split equally between results ${pooled.results[0]} to ${pooled.results.at(-1)} and never rebalanced.`,
    );
  return section("Results", controls, table(columns.filter(Boolean), rows, shown), meaning);
}
