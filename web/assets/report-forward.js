// The forward record: what a schedule has seen since its code was approved.
// web/api/schemas.txt gives the form.

const MOST_OPEN_CHANGES = 2;

// standing: [tone, words]. Above the range is as unlike the backtest as below it, so it is no green.
const STANDINGS = {
  waiting: ["plain", "No new bars yet"],
  unknown: ["plain", "No range to judge by"],
  below: ["bad", "Below the expected range"],
  within: ["foreseen", "Within the expected range"],
  above: ["unsure", "Above the expected range"],
};
// By standing, given the share of the backtest's histories that lie beyond each end of the range.
const MEANINGS = {
  below: (share) =>
    `At most ${share} of the histories drawn from the backtest did so badly. The edge may be gone, or may never have been there.`,
  within: () => "So far the backtest has not been contradicted. That alone is no proof of an edge.",
  above: (share) =>
    `At most ${share} of the histories drawn from the backtest did so well. Take it for luck or a kind market, and do not expect it to last.`,
};
// By the kind of a warning or a change: [tone, words].
const TROUBLES = {
  failure: ["bad", "Failing"],
  failed_check: ["bad", "A failed check"],
  invalid_backtest: ["bad", "Invalid backtest"],
  drawdown: ["bad", "New worst drawdown"],
  stale: ["unsure", "Stale data"],
  backfilled: ["unsure", "Back-filled bars"],
  unwatched: ["unsure", "Bars from before the schedule"],
  rewritten_bars: ["unsure", "Rewritten bars"],
  changed_trades: ["unsure", "Changed trades"],
};

const troubleOf = (kind) => TROUBLES[kind] ?? ["unsure", format.words(kind)];
const isDiscredited = (forward) => Boolean(forward) && failedChecks(forward).length > 0;
const isRuined = ({ metrics }) => metrics.equity_final === 0;
// An account that was empty from the start has no return.
const hasReturn = (forward) => forward?.bars > 0 && isNumber(forward.metrics.return_pct);

function forwardBadge({ forward }) {
  if (!forward) return badge("plain", "Not started yet");
  if (isDiscredited(forward)) return badge("bad", "Invalid");
  return isRuined(forward) ? badge("bad", "Wiped out") : badge(...STANDINGS[forward.standing]);
}

// Returns {kind, message, noticed} for all that is wrong just now.
function troublesOf({ failure, stale, warnings, forward }) {
  const since = (state) => ({ message: state.message, noticed: state.since });
  return [
    failure && { kind: "failure", ...since(failure) },
    stale && { kind: "stale", ...since(stale) },
    ...(forward?.warnings ?? []),
    ...warnings,
  ].filter(Boolean);
}

function troubleNotice({ kind, message, noticed }) {
  const [tone, words] = troubleOf(kind);
  const lead = `${words.toLowerCase()}: `;
  const text = message.startsWith(lead) ? message.slice(lead.length) : message;
  const sentences = `${text.replace(/\n(.)/g, (_, first) => `. ${first.toUpperCase()}`)}.`;
  return notice(tone, `${words}:`, [sentences, noticed && note(`Noticed ${format.time(noticed)}`)]);
}

function forwardNotices(schedule) {
  const changes = [...(schedule.forward?.changes ?? [])].reverse().map(troubleNotice);
  const older = changes.splice(MOST_OPEN_CHANGES);
  const shown = [...troublesOf(schedule).map(troubleNotice), ...changes];
  return (
    shown.length > 0 &&
    h(
      "div.stack.tight.troubles",
      shown,
      older.length > 0 &&
        folded(format.plural(older.length, "earlier change"), h("div.stack.tight", older)),
    )
  );
}

function forwardTiles(forward, benchmark) {
  const { metrics, expected, backtest } = forward;
  const brief = (value) => format.change(value, 1);
  return h(
    isDiscredited(forward) ? "div.tiles.discredited" : "div.tiles",
    tile(
      "Forward return",
      gain(metrics.return_pct, brief(metrics.return_pct)),
      expected && `Expected ${format.range(expected.return_pct)}`,
    ),
    tile(benchmark, brief(metrics.buy_hold_return_pct), "Over the same bars"),
    tile(
      "Max drawdown",
      format.percent(metrics.max_drawdown_pct, 1),
      `Backtest's worst ${format.percent(backtest.max_drawdown_pct, 1)}`,
    ),
    tile(
      "Closed trades",
      format.count(metrics.trades),
      metrics.trades > 0 && `Win rate ${format.percent(metrics.win_rate_pct, 0)}`,
    ),
  );
}

// With true minus signs, and no line break inside a date.
const typeset = (sentence) =>
  sentence
    .replace(/(?<=^| )-(?=\d)/g, "−")
    .split(/(\d{4}-\d\d-\d\d)/)
    .map((text, i) => (i % 2 ? h("time", text) : text));

function meaningOf(forward) {
  const { standing, expected } = forward;
  if (!MEANINGS[standing] || isDiscredited(forward)) return null;
  return h(
    "p",
    MEANINGS[standing](format.percent((1 - expected.confidence) * 50, 0)),
    forward.backfilled_bars === forward.bars && " No bar is newer than the approval yet.",
  );
}

function forwardBody(forward, onShowAll, benchmark) {
  const local = (iso) => onClock(Date.parse(iso), forward.timezone);
  const formatTime = timeFormat([forward.since, forward.end, ...forward.curve.time].map(local));
  const when = (iso) => formatTime(local(iso));
  return [
    hasReturn(forward) && [
      forwardTiles(forward, benchmark),
      forwardChart(forward, onShowAll, benchmark),
    ],
    h("div.pair", positionPart(forward, when), ordersPart(forward)),
    hasReturn(forward) && forwardTradesPart(forward, when),
    signalsPart(forward, when),
  ];
}

// Its parameters, and the settings that tell it from `others`.
function describeOwnTerms(schedule, others) {
  const labels = differingSettings(others).map(({ label }) => label);
  return [format.values(schedule.params), describeSettings(termsOf(schedule), labels)]
    .filter(Boolean)
    .join(" · ");
}

function describeSchedule(schedule, _, all) {
  const { data, every, active, id } = schedule;
  return [format.data(data), active ? `every ${every}` : "removed", describeOwnTerms(schedule, all), id]
    .filter(Boolean)
    .join(" · ");
}

function scheduleLine(schedule) {
  const { strategy, data, params, every, active, forward } = schedule;
  const parts = [
    `${strategy} on ${format.data(data)}`,
    format.values(params),
    `from result ${schedule.based_on}`,
    active && `checked every ${every}`,
    forward && `approved ${format.time(forward.approved)}`,
    forward && `last changed ${format.time(forward.updated)}`,
  ];
  return note(parts.filter(Boolean).join(" · "));
}

// The one that `id` names, or else the newest, preferring those that are still checked.
const chooseSchedule = (schedules, id) =>
  schedules.find((schedule) => schedule.id === id) ??
  schedules.findLast(({ active }) => active) ??
  schedules.at(-1);

// `onShowAll` may be false. `controls`, `status` and `ending` are what the service's pages add.
function forwardSection(schedule, options) {
  const { schedules, results, onChoose, onShowAll, controls, status, ending } = options;
  const base = results?.find(({ number }) => number === schedule.based_on);
  const { forward, active } = schedule;
  const chosen = schedules.findIndex(({ id }) => id === schedule.id);
  const picker =
    schedules.length > 1 &&
    select("Schedule", schedules.map(describeSchedule), chosen, (i) => onChoose(schedules[i]));
  if (picker) picker.lastChild.id = "schedule-picker";
  const unchecked = active
    ? "The forward test starts with the first check of the data."
    : "It was removed before its first check.";
  const card = section(
    "Forward test",
    controls,
    picker,
    h(
      "div.stack.tight",
      h("p.meaning", typeset(forward?.summary ?? unchecked)),
      forward && meaningOf(forward),
      h("div", scheduleLine(schedule), status),
    ),
    forwardNotices(schedule),
    forward && forwardBody(forward, onShowAll, benchmarkOf(base ?? {})),
    ending,
  );
  card.classList.add("forward");
  card.dataset.name = "Forward";
  card.querySelector("h2").append(" ", forwardBadge(schedule));
  if (!active) card.querySelector("h2").append(" ", badge("plain", "Removed"));
  return card;
}

// The schedule that made `result`, or one that is based on it, preferring the one that `id` names.
const scheduleOf = ({ schedules = [] }, result, id) =>
  chooseSchedule(
    schedules.filter((own) => own.id === result.schedule || own.based_on === result.number),
    id,
  );

// What stands between the forward record of `schedule` and the rest of the page.
function backtestHeading(run, result, schedule, onChoose) {
  const isOwn = scheduleOf(run, result, schedule.id)?.id === schedule.id;
  const isMixed = isOwn && Boolean(schedule.forward) && result.end > schedule.forward.since;
  const base = run.results.find(({ number }) => number === schedule.based_on);
  const link = (text) => base && h("button.link", { onclick: () => onChoose(base) }, text);
  const [title, ...about] = !isOwn
    ? [
        `Another backtest: result ${result.number}`,
        "These figures are not those of the schedule above. ",
        link("Show the backtest that is scheduled"),
      ]
    : isMixed
      ? [
          "The backtest and the forward test as one",
          "These figures mix the bars before the approval with those after it. ",
          base?.end < result.end && link("Show the backtest alone"),
        ]
      : ["The backtest", "These figures are no part of the forward test."];
  return h(
    "div.divide",
    { id: "backtest", "data-name": "Backtest", tabindex: -1 },
    h("h2", title),
    note(about),
  );
}

function goToBacktest() {
  const heading = document.getElementById("backtest");
  heading?.scrollIntoView();
  heading?.focus();
}

// The stretch of a result's bars that came after its code's approval, if it has both kinds. Where a
// schedule has these bars, that is its record, and else those dated after the approval.
function afterApproval(run, result, time) {
  const { approval } = run;
  const isApproved =
    approval?.decision === "approved" && approval.code_sha256 === result.code_sha256;
  const { data, code_sha256: code } = result;
  const alike = run.schedules?.find((own) => own.data === data && own.code_sha256 === code);
  const own = result.schedule ? scheduleOf(run, result) : alike;
  const start = own?.forward?.since ?? (isApproved && approval.time);
  const from = start ? findTime(time, onClock(Date.parse(start), result.timezone) + 1) : 0;
  return from > 0 && from < time.length
    ? { from, to: time.length, label: "Since approval", colour: "forward" }
    : null;
}
