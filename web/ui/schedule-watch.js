// Keeps schedules on a page fresh: often while a check is due, and seldom otherwise.

import { h } from "./report.js";
import { showStale } from "./states.js";
import { pause } from "./timing.js";
import { ago, localTime } from "./words.js";

const BUSY_SECONDS = 1;
const IDLE_SECONDS = 20;
// A check that has waited this long is in a queue, and may stay there.
const PATIENCE_SECONDS = 60;

const isDue = ({ due }) => Date.parse(due) <= Date.now();

const isAboutToEnd = (schedule) =>
  isDue(schedule) && Date.now() - Date.parse(schedule.due) < PATIENCE_SECONDS * 1000;

export const lastCheck = ({ checked }) => (checked ? ago(checked) : "not yet");

export function nextCheck(schedule) {
  if (isDue(schedule)) return h("span.badge.info.live", "Checking");
  const { due } = schedule;
  const minutes = Math.ceil((Date.parse(due) - Date.now()) / 60000);
  const text =
    minutes < 60
      ? `in ${minutes} min`
      : minutes < 48 * 60
        ? `in ${Math.round(minutes / 60)} h`
        : `in ${Math.round(minutes / (24 * 60))} days`;
  return h("time", { datetime: due, title: localTime(due) }, text);
}

// Calls `refresh` until the page is left. `watched` gives the schedules that are on it.
export async function watch({ watched, refresh, signal }) {
  for (let waited = 0; !signal.aborted;) {
    await pause(BUSY_SECONDS, signal);
    waited += BUSY_SECONDS;
    const schedules = watched();
    const isWanted =
      schedules.some(isAboutToEnd) || (waited >= IDLE_SECONDS && schedules.length > 0);
    if (signal.aborted || document.hidden || !isWanted) continue;
    waited = 0;
    try {
      await refresh();
      showStale();
    } catch (error) {
      if (signal.aborted) return;
      showStale(error);
      if (error.code === "unauthenticated") return;
      await pause(IDLE_SECONDS / 4, signal);
    }
  }
}
