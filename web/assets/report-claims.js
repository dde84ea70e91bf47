// What the source claims beside what rbi measured, and the terms on which it was tested.

/* global METRICS, badge, facts, findTime, format, h, note, part, points, table, verdictCard */
/* exported claimsBadge, claimsCard, fitFacts, sincePublished, termsPart */

const OUTCOME_TONES = { reproduced: "good", not_reproduced: "bad" };
const ALWAYS_SHOWN = ["cagr_pct", "sharpe_standard", "max_drawdown_pct"];

const metricRow = (key) =>
  METRICS.find((row) => row.key === key) ?? { name: key, show: format.decimal };

function agreement({ metric, agrees, tolerance }) {
  if (agrees === undefined) return null;
  if (agrees === null) return badge("plain", "Cannot tell");
  const within = `±${format.decimal(tolerance, metric === "trades" ? 0 : 2)}`;
  return badge(agrees ? "good" : "bad", agrees ? `Within ${within}` : `Beyond ${within}`);
}

function claimsTable(replication) {
  const { claims, in_period: then, since_published: since } = replication;
  const unclaimed = ALWAYS_SHOWN.filter((key) => !claims.some(({ metric }) => metric === key));
  const rows = [
    ...[...claims, ...unclaimed.map((metric) => ({ metric }))].map((claim) => ({
      ...metricRow(claim.metric),
      claim,
      figures: [then, since].map((metrics) => metrics?.[claim.metric]),
    })),
    {
      ...metricRow("cagr_pct"),
      name: "Buy and hold, a year",
      claim: {},
      figures: [replication.period_tested, replication.since_tested].map(
        (stretch) => stretch?.buy_hold.cagr_pct,
      ),
    },
  ];
  const claimed = ({ claim: { claimed: value, quote, where }, show }) =>
    quote && h("span", { title: `“${quote}”${where ? `, ${where}` : ""}` }, show(value));
  return table(
    [
      { name: "Figure", left: true, cell: ({ name }) => name },
      { name: "Claimed", cell: claimed },
      { name: "Reproduced", cell: ({ figures, show }) => show(figures[0]) },
      { name: "Agrees", left: true, cell: ({ claim }) => agreement(claim) },
      { name: "Since publication", cell: ({ figures, show }) => show(figures[1]) },
    ],
    rows,
  );
}

const claimsTone = ({ replication, fit }) =>
  (!fit?.departures.length && OUTCOME_TONES[replication.outcome]) || "unsure";

const claimsBadge = (result) =>
  result.replication && badge(claimsTone(result), format.words(result.replication.outcome));

function claimsCard({ replication, timezone, fit }) {
  if (!replication) return null;
  const { sentence, notes, published, period_tested, since_tested } = replication;
  const describe = (stretch) =>
    stretch && `${format.span({ ...stretch, timezone })}, ${stretch.costs}`;
  const [, first, rest] = sentence.match(/^(.*?\.)(?: (.*))?$/s);
  const card = verdictCard(
    claimsTone({ replication, fit }),
    first,
    rest && h("p", [rest]),
    claimsTable(replication),
    facts([
      ["Reproduced", describe(period_tested)],
      ["Published", published],
      ["Since", describe(since_tested)],
    ]),
    notes.map((text) => note(text)),
  );
  card.classList.replace("verdict", "claims");
  return Object.assign(card, { id: "claims" });
}

// The equity chart's stretch after the date of publication.
function sincePublished({ replication }, time) {
  const start = replication?.since_tested?.start;
  if (!start) return null;
  const from = findTime(time, Date.parse(start.slice(0, 10)));
  const label = `Published ${replication.published}`;
  return { from, to: time.length, name: "Since", label, colour: "held" };
}

const fitFacts = ({ choices }) =>
  facts(Object.entries(choices ?? {}).map(([key, text]) => [format.words(key), text]));

// The verdict's reasons have what was left out.
function termsPart({ fit }) {
  return [
    fit?.assumed?.length > 0 && part("Assumed by the model", points(fit.assumed)),
    Object.keys(fit?.choices ?? {}).length > 0 && part("Tested on", fitFacts(fit)),
  ];
}
