// The stages of a run, and how far it has come.

import { icon } from "./icons.js";
import { h } from "./report.js";
import { spinner } from "./states.js";

const STAGES = [
  { name: "Source", doing: "Reading the source", covers: ["ingest", "data"] },
  {
    name: "Rules",
    doing: "The model is working out the rules",
    covers: ["research"],
    byModel: true,
  },
  { name: "Data", doing: "Finding the source's data", covers: ["fit"], byModel: true },
  {
    name: "Code",
    doing: "The model is writing the code",
    covers: ["generate", "repair"],
    byModel: true,
  },
  { name: "Safety", doing: "Checking that the code is safe", covers: ["verify"] },
  { name: "Review", doing: "Recording the approval", covers: ["approve"] },
  { name: "Backtest", doing: "Running the backtest and its checks", covers: ["execute", "sweep"] },
];
const OWN_WORDS = { repair: "The model is repairing the code", sweep: "Sweeping the parameters" };
// status: [class, words for a screen reader, mark]
const CURRENT = {
  queued: ["waiting", "queued", () => null],
  running: ["working", "in progress", spinner],
  awaiting_approval: ["waiting", "waiting for you", () => null],
  cancelled: ["cancelled", "cancelled here", () => icon("close")],
  failed: ["stopped", "stopped here", () => icon("close")],
  rejected: ["stopped", "stopped here", () => icon("close")],
};

const stageOf = (key) => STAGES.find(({ covers }) => covers.includes(key));
export const describeStage = (key) => OWN_WORDS[key] ?? stageOf(key)?.doing ?? "Starting";

// `entered` is the last stage that the stream has named.
export function currentStage(run, entered) {
  if (run.status === "awaiting_approval") return "approve";
  if (run.job === "sweep") return "sweep";
  if (run.status === "queued" && run.approval?.decision === "approved") return "execute";
  return stageOf(run.error?.stage) ? run.error.stage : (entered ?? "ingest");
}

export function stageTracker(run, key) {
  const current = stageOf(key);
  const stages = STAGES.filter(
    (stage) => !stage.byModel || run.source.kind !== "code" || stage === current,
  );
  const reached = stages.indexOf(current);
  const item = ({ name }, i) => {
    const [state, words, mark] =
      i < reached
        ? ["passed", "done", () => icon("check")]
        : i === reached
          ? CURRENT[run.cancelled ? "cancelled" : run.status]
          : ["ahead", "to come", () => null];
    return h(
      `li.${state}`,
      { "aria-current": i === reached && "step" },
      h("span.mark", mark() ?? h("span", { "aria-hidden": "true" }, i + 1)),
      name,
      h("span.unseen", `: ${words}`),
    );
  };
  return h("ol.card.stages", { "aria-label": "Stages" }, stages.map(item));
}
