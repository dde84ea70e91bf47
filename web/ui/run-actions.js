// What can be done to a run, from the result on its page, which is the view's `basis`. An action
// that the run does not allow just now is left out.

import { editUrl, runUrl, scheduleUrl } from "./addresses.js";
import { api } from "./api.js";
import { deleteRuns } from "./deletions.js";
import { ask } from "./dialog.js";
import { field } from "./forms.js";
import { backtestsOf, describeSettings, format, h, termsOf } from "./report.js";
import { go } from "./router.js";
import { awaitsRepair, isActive, needsData, needsSetting } from "./run-standing.js";
import { addSchedule } from "./schedule-actions.js";
import { paramsInput } from "./settings-input.js";
import { orToast, toast } from "./states.js";
import { sweepInput, sweepable } from "./sweep-input.js";
import { testInput } from "./test-input.js";
import { dotted } from "./words.js";

const RERUN = {
  verb: "rerun",
  title: "Test it again",
  about:
    "The same code, with other data, parameters or settings. The results are added to this run.",
  label: "Rerun",
};
// For a run that stopped before it had code.
const CORRECTION = {
  verb: "resume",
  title: "Choose the data",
  about: "The rules are kept, and the model writes the code for this data.",
  label: "Continue",
};

const startingFrom = (basis) =>
  basis &&
  h(
    "p.notice",
    h("b", `From result ${basis.number}: `),
    dotted(format.data(basis.data), format.values(basis.params), describeSettings(termsOf(basis))),
  );

async function revise({ run, basis }) {
  const text = h("textarea", {
    name: "text",
    rows: 4,
    required: true,
    maxlength: 4000,
    placeholder: "Add a 2% stop-loss, and trade only above the 200-day average",
  });
  const outcome = await ask({
    title: "Revise the strategy",
    about:
      "The model changes the rules and the code, as a new run for you to review. This one stays as it is.",
    body: [
      startingFrom(basis),
      field(
        "What should change?",
        text,
        !basis && ["execute", "verify"].includes(run.error?.stage) && "The model is told the error too.",
      ),
    ],
    label: "Revise",
    submit: () => api.post(`/runs/${run.run}/revise`, { text: text.value, result: basis?.number }),
  });
  if (outcome) go(runUrl(outcome.value));
}

async function rerun({ run, basis: shown, account }, onChange) {
  const basis = shown?.code_sha256 === run.code_sha256 ? shown : undefined;
  const [{ data: known }, review] = await Promise.all([
    api.get("/data"),
    run.findings && api.get(`/runs/${run.run}/review`, { query: { result: basis?.number } }),
  ]);
  const { sources, data, ...planned } = run.request ?? {};
  const request = review?.request ?? { ...planned, ...sources, data };
  const settings = (basis ?? request).settings;
  const test = testInput({ account, known, request, result: basis, settings, stop: run.error });
  // With results, but none to start from, it starts from the test that failed after them.
  const last = basis ? undefined : backtestsOf(run).at(-1);
  const result = last ? last.number + 1 : basis?.number;
  const values = { ...last?.params, ...(basis ?? request).params };
  const params = paramsInput(values, { isWhole: !basis });
  const { verb, ...words } = run.code_sha256 ? RERUN : CORRECTION;
  const read = () => ({ ...test.read(basis ? [] : ["params"]), ...params.read(), result });
  const outcome = await ask({
    ...words,
    body: [startingFrom(basis), test.sources, params.element, test.settings],
    submit: () => api.post(`/runs/${run.run}/${verb}`, read()),
  });
  if (outcome) onChange(outcome.value);
}

async function sweep({ run, basis }, onChange) {
  const { params, data, number } = basis;
  const input = sweepable(params).length > 0 && sweepInput(params);
  const outcome = await ask(
    input
      ? {
          title: "Sweep the parameters",
          about: `The best combination on the first 70% of ${format.data(data)} is judged on the rest, which had no part in picking it.`,
          body: [startingFrom(basis), input.element],
          label: "Start the sweep",
          submit: () => api.post(`/runs/${run.run}/sweep`, { ...input.read(), result: number }),
        }
      : {
          title: "There is nothing to sweep",
          about:
            "A sweep varies the numbers that are attributes of the strategy's class, such as period = 20, and this one has none. Revise or edit the code to give it some.",
          label: "Close",
          dismissal: null,
          submit: () => null,
        },
  );
  if (outcome?.value) onChange(outcome.value);
}

async function schedule(view) {
  const added = await addSchedule(view);
  if (added) go(scheduleUrl(added));
}

async function remove({ run }, page) {
  const onStart = () => (page.isDeleting = true);
  if (await deleteRuns([run], { onStart })) go("/runs", { replace: true });
  else page.isDeleting = false;
}

// `page` has changed(run), refresh() and isDeleting.
export function actionsFor(view, page) {
  const { run, review, account, basis } = view;
  const post = async (verb, body) => page.changed(await api.post(`/runs/${run.run}/${verb}`, body));
  const inDialog = (open, own = view) => orToast(() => open(own, (next) => page.changed(next)));

  async function decide(verb, hash) {
    try {
      await post(verb, { code_sha256: hash });
    } catch (error) {
      if (error.code !== "stale_code") throw error;
      toast("The code changed while you were reading, so nothing ran. Please review it again.");
      await page.refresh();
    }
  }

  const hasCode = !isActive(run) && review !== null;
  const isApproved = run.approval?.decision === "approved";
  const isCurrent = isApproved && basis?.code_sha256 === run.code_sha256;
  const canRerun =
    ((hasCode && (isApproved || needsSetting(run))) || (!isActive(run) && needsData(run))) &&
    (isCurrent || run.status !== "done");
  const changesFrom = (start) => ({
    rerun: canRerun && inDialog(rerun, { ...view, basis: start }),
    edit: hasCode && (() => go(editUrl(run, start))),
    revise: hasCode && account.has_model && inDialog(revise, { run, basis: start }),
  });
  return {
    decide,
    cancel:
      isActive(run) &&
      (() => post("cancel").then(() => run.job === "sweep" && toast("The sweep is cancelled."))),
    resume: (run.status === "failed" || awaitsRepair(run)) && (() => post("resume")),
    restart: () => go("/"),
    ...changesFrom(basis),
    // The same for code that has failed, or awaits a decision.
    ofLatest: changesFrom(undefined),
    sweep: isCurrent && inDialog(sweep),
    schedule: isCurrent && inDialog(schedule),
    remove: orToast(() => remove(view, page)),
  };
}
