// Deleting runs and data. Each dialog names all that goes or breaks.

import { api } from "./api.js";
import { confirmDeletion } from "./dialog.js";
import { backtestsOf, describeOwnTerms, format, h, notice, points } from "./report.js";
import { toast } from "./states.js";
import { dotted, titleOf } from "./words.js";

const ifFound = (error) => {
  if (error.code !== "not_found") throw error;
};

const nameOf = (schedule, _, all) =>
  dotted(
    `${schedule.strategy} on ${format.data(schedule.data)}`,
    describeOwnTerms(schedule, all),
    schedule.active ? `checked every ${schedule.every}` : "removed before",
    schedule.forward?.bars > 0 && `${format.plural(schedule.forward.bars, "bar")} of forward test`,
  );

const casualties = (lead, names) =>
  names.length > 0 && h("div.stack.tight", notice("bad", lead), points(names));

// A list's row is too brief, and may be old, so a run that has schedules is read afresh.
async function schedulesOf(runs) {
  const { schedules: active } = await api.get("/schedules");
  const all = [];
  for (const { run, schedules } of runs)
    if (schedules || active.some((schedule) => schedule.run === run))
      all.push(...((await api.get(`/runs/${run}`).catch(ifFound))?.schedules ?? []));
  return all;
}

// `runs` are whole, or rows of the list. Calls `onDeleted(run)` after each, and resolves to whether
// all are gone.
export async function deleteRuns(runs, { onStart, onDeleted }) {
  const schedules = await schedulesOf(runs);
  const [only] = runs.length === 1 ? runs : [];
  const results = only && backtestsOf(only).length;
  let count = 0;
  await confirmDeletion({
    title: only ? "Delete this run?" : `Delete ${runs.length} runs?`,
    about: only
      ? `“${titleOf(only)}” will be deleted for good, with its source, its code and ${results > 1 ? `its ${results} results` : "any results"}. Its revisions stay.`
      : "These will be deleted for good, with their sources, their code and all their results. What is running is stopped first.",
    body: [
      !only && points(runs.map((run) => dotted(titleOf(run), run.run))),
      casualties(
        `${format.plural(schedules.length, "schedule")} will be deleted too, with the forward test and the deliveries.`,
        schedules.map(nameOf),
      ),
    ],
    canStop: !only,
    async submit(signal) {
      onStart?.();
      while (count < runs.length && !signal.aborted) {
        await api.delete(`/runs/${runs[count].run}`).catch(ifFound);
        onDeleted?.(runs[count]);
        count++;
      }
    },
  });
  if (count === runs.length) toast(only ? "The run is deleted." : `Deleted ${count} runs.`);
  else if (count > 0) toast(`Stopped: ${count} of the ${runs.length} runs were deleted.`);
  return count === runs.length;
}

// A series or a rate is named as NAME=SPEC. A market, such as crypto, is no data of that name.
const reads = ({ data, settings, sources }, spec) =>
  [data, ...Object.values({ ...settings, ...sources, market: null })]
    .flat()
    .some((text) => typeof text === "string" && text.split("=").pop() === spec);

// `known` is the account's data. Resolves to whether it was deleted.
export async function deleteData({ spec, kind }, known) {
  const { schedules } = await api.get("/schedules");
  const isFetched = kind === "fetched";
  const users = isFetched ? [] : schedules.filter((schedule) => reads(schedule, spec));
  const paying = known.filter(({ settings }) => !isFetched && reads({ settings }, spec));
  const outcome = await confirmDeletion({
    title: `Delete ${spec}?`,
    about: `Results keep the bars that they were tested on. ${
      isFetched
        ? "A run or a schedule that needs this data fetches it again."
        : "They cannot be rerun on this data, unless you upload it again."
    }`,
    body: [
      casualties(
        `${format.plural(users.length, "schedule")} will fail, until you upload data of this name again.`,
        users.map(nameOf),
      ),
      casualties(
        "This data takes its rates from it, and tests on it will fail.",
        paying.map((data) => data.spec),
      ),
    ],
    submit: () => api.delete(`/data/${encodeURIComponent(spec)}`),
  });
  if (outcome) toast(`${spec} is deleted.`);
  return Boolean(outcome);
}
