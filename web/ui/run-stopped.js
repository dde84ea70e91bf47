// Why a run stopped, and the ways on from there.

import { actionButton, plainButton, problemPlace } from "./forms.js";
import { explain, folded, h, verdictCard } from "./report.js";
import { hasOnlySyntaxErrors, needsData, needsSetting } from "./run-standing.js";

// The first of `ways` that the run allows is the one to suggest.
const ENDINGS = {
  cancelled: {
    tone: "plain",
    title: "Cancelled: you stopped this run.",
    advice: "What it had finished is kept, so it can continue from there.",
    ways: ["resume"],
    isOwnDoing: true,
  },
  approve: {
    tone: "plain",
    title: "Rejected: you declined this code, so it did not run.",
    advice: "Say what should change, or edit it yourself. You can also still approve it.",
    ways: ["revise", "edit"],
    isOwnDoing: true,
  },
  verify: {
    title: "Rejected: the code did not pass the safety check, so it never ran.",
    advice: "The lines at fault are marked below. Change them, and test it again.",
    ways: ["edit", "revise"],
  },
  syntax: {
    title: "Stopped: the code has a syntax error, so it never ran.",
    advice: "The line is marked below. Correct it, and test it again.",
    ways: ["edit", "revise"],
  },
  ingest: {
    title: "Failed: the source or the data could not be read.",
    advice: "If the fault was temporary, try again. If not, start over with another.",
    ways: ["resume", "restart"],
  },
  model: {
    title: "Failed: there is no strategy from the model yet.",
    advice: "Once the cause is gone, try again. No finished answer is asked for twice.",
    ways: ["resume", "restart"],
  },
  execute: {
    title: "Failed: the backtest did not finish.",
    advice: "Fix the code, or test it with other data or settings.",
    ways: ["edit", "revise", "rerun", "resume"],
  },
  rerun: {
    title: "Failed: the latest test did not finish.",
    advice:
      "The results below are from before it. Test it with other data, parameters or settings.",
    ways: ["rerun", "resume", "edit", "revise"],
    words: { edit: "Edit what failed", revise: "Revise what failed" },
  },
  setting: {
    tone: "unsure",
    title: "Stopped: rbi needs to know more about the data.",
    advice: "Nothing has run yet, and the code is kept.",
    ways: ["rerun", "edit"],
  },
  sources: {
    tone: "unsure",
    title: "Stopped: the strategy needs other data.",
    advice: "What is done so far is kept, and the run continues with the data that you choose.",
    ways: ["rerun", "edit"],
    words: { rerun: "Choose the data" },
  },
  other: {
    title: "Failed: the run stopped before it had a result.",
    advice: "Try again, and it continues from where it stopped.",
    ways: ["resume", "restart"],
  },
};
const WAYS = {
  resume: "Try again",
  restart: "Start a new backtest",
  edit: "Edit the code",
  revise: "Revise",
  rerun: "Change the settings",
};

function endingOf({ status, cancelled, interrupted, error, results, findings }) {
  if (cancelled) return ENDINGS.cancelled;
  if (needsData({ error })) return ENDINGS.sources;
  if (needsSetting({ error })) return ENDINGS.setting;
  // A limit can stop a run at these stages too, and that is no rejection.
  if (status === "failed" && ["verify", "approve"].includes(error?.stage)) return ENDINGS.other;
  if (error?.stage === "verify" && hasOnlySyntaxErrors(findings)) return ENDINGS.syntax;
  if (results && error?.stage === "execute") return ENDINGS.rerun;
  if (["research", "generate", "repair"].includes(error?.stage)) return ENDINGS.model;
  return (!interrupted && ENDINGS[error?.stage]) || ENDINGS.other;
}

export function stoppedCard({ run, review, actions: all }) {
  const actions = { ...all, ...all.ofLatest };
  const { tone = "bad", title, advice, ways, words, isOwnDoing } = endingOf(run);
  const problems = problemPlace();
  const button = (way, i) => {
    const [text, kind] = [run.cancelled ? "Resume" : (words?.[way] ?? WAYS[way]), i ? "" : ".primary"];
    return way === "resume"
      ? actionButton(text, problems, actions.resume, kind)
      : plainButton(text, actions[way], kind);
  };
  const [cause, detail] = explain(run.error);
  const isInFindings = review?.verdict === "fail";
  return verdictCard(
    tone,
    title,
    !isOwnDoing && !isInFindings && cause && h("p.cause", h("b", cause), detail && `\n${detail}`),
    review?.output ? folded("What the strategy printed", h("pre.output", [review.output])) : null,
    h("p", advice),
    problems,
    h("div.controls", ways.filter((way) => actions[way]).map(button)),
  );
}
