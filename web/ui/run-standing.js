// Where a run stands, in one badge: its verdict if it is done, and else its status.

import { format, h, toneOf } from "./report.js";

// status: [words, tone]
export const STATUSES = {
  awaiting_approval: ["Needs your review", "info"],
  running: ["Running", "info"],
  queued: ["Queued", "plain"],
  done: ["Done", "plain"],
  failed: ["Failed", "bad"],
  rejected: ["Rejected", "bad"],
};

export const isActive = ({ status }) => status === "queued" || status === "running";

export function standingOf({ status, grade, cancelled }) {
  if (status === "done" && grade) return [format.words(grade), toneOf(grade)];
  return cancelled ? ["Cancelled", "plain"] : STATUSES[status];
}

export function standingBadge(run) {
  const [words, tone] = standingOf(run);
  return h(`span.badge.${tone}${run.status === "running" ? ".live" : ""}`, words);
}
