// The spec beside the code, and the decision on it.

import { actionButton, plainButton, problemPlace } from "./forms.js";
import {
  attemptHistory,
  badge,
  codeListing,
  describeSettings,
  describeSources,
  diffListing,
  findingTone,
  fitFacts,
  format,
  h,
  note,
  notice,
  originOf,
  part,
  points,
  section,
  specSection,
} from "./report.js";
import { hasOnlySyntaxErrors } from "./run-standing.js";
import { dotted, withCode } from "./words.js";

function findingNotice(finding, listing) {
  function onclick() {
    listing.querySelectorAll(".row")[finding.line - 1]?.scrollIntoView({ block: "center" });
    listing.focus({ preventScroll: true });
  }
  const { line, cell, cell_line: cellLine } = finding;
  const words = cell ? `Cell ${cell}, line ${cellLine}:` : `Line ${line}:`;
  const place = h("button.link", { onclick }, words);
  return notice(findingTone(finding), place, withCode(finding.message));
}

// The names of the two files tell a reader nothing.
const diffOf = (title, diff) =>
  diffListing(title, diff?.replace(/^--- .*\n\+\+\+ .*\n/, "")) || null;

function changes({ origin, edit_diff: diff, fault }, isOpen) {
  const listing = diffOf(
    `What the ${["revision", "repair"].includes(origin) ? origin : "edit"} changed`,
    diff,
  );
  if (listing) listing.open = isOpen;
  return [
    isOpen && fault && notice("unsure", "The attempt before was sent back:", withCode(fault)),
    listing,
  ];
}

function codeCard(run, review, isUnderReview) {
  const listing = codeListing(review.code, review.findings);
  // A line that wraps goes on below its own start, since indentation is meaning in Python.
  for (const row of listing.querySelectorAll(".row"))
    row.style.setProperty("--indent", row.textContent.search(/\S|$/));
  const adapted = diffOf("What rbi removed or changed, to run it on its bars", review.adapt_diff);
  if (adapted) adapted.open = isUnderReview;
  const attempts = Object.fromEntries(run.attempts.map((attempt, i) => [i + 1, attempt]));
  return section(
    "Code",
    review.verdict === "pass"
      ? badge("good", "Passed the safety check")
      : badge("bad", hasOnlySyntaxErrors(review.findings) ? "Syntax error" : "Stopped by the safety check"),
    note(originOf(review), review.attempt > 1 && ` · attempt ${review.attempt}`),
    review.findings.map((finding) => findingNotice(finding, listing)),
    changes(review, isUnderReview),
    listing,
    adapted,
    attemptHistory(attempts),
    review.verdict === "pass" &&
      review.capabilities.length > 0 &&
      part("What it can do", points(review.capabilities)),
  );
}

// `review` is null until the gate has seen some code.
export function strategyCards(run, review, isUnderReview = false) {
  if (!review) return null;
  const spec = specSection({ spec: review.spec_form, spec_text: review.spec });
  return h("div.strategy", spec || null, codeCard(run, review, isUnderReview));
}

export function reviewNotice({ run, review }) {
  const { data = [], data_options: period, settings, params, sources } = run.request ?? {};
  const given = dotted(describeSettings({ ...settings, ...period }), format.values(params)).join("");
  const lead = notice("info", "Nothing runs until you approve it.", [
    review?.spec
      ? "Check that the rules are what you meant, and that the code follows them."
      : "Check that this is the code that you meant to test.",
    data.length > 0 &&
      `\nIt will be tested on ${data.map(format.data).join(", ")}${given && `, with ${given}`}.`,
    describeSources(sources) && `\nIt also reads ${describeSources(sources)}.`,
  ]);
  const fits = (review?.fits ?? []).map((fit) => [
    fit.departures?.map(({ message }) => notice("unsure", "It differs from the source.", message)),
    Object.keys(fit.choices ?? {}).length > 0 && section("How it will be tested", null, fitFacts(fit)),
  ]);
  return [lead, fits];
}

// The hash is that of the code on the page, so no other code can be approved from here.
export function decisionDock({ run, review, actions }) {
  const problems = problemPlace();
  const decide = (verb) => () => actions.decide(verb, review.code_sha256);
  const hash = h("span.hash", { title: review.code_sha256 }, review.code_sha256.slice(0, 12));
  const lines = format.plural(review.code.trimEnd().split("\n").length, "line");
  return h(
    "div.dock",
    { role: "region", "aria-label": "Your decision" },
    problems,
    h("div.wordy", h("b", "Run this code in the sandbox?"), note(`${lines} · SHA-256 `, hash)),
    h(
      "div.controls",
      run.status !== "rejected" && actionButton("Reject", problems, decide("reject")),
      actions.revise && plainButton("Revise", actions.ofLatest.revise),
      actionButton("Approve and run", problems, decide("approve"), ".primary"),
    ),
  );
}
