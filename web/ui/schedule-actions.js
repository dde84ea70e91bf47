// Making a schedule, editing it, checking it at once, testing its webhook, and removing it.

import { api } from "./api.js";
import { dataInput } from "./data-input.js";
import { ask } from "./dialog.js";
import { checkField, checkbox, choice, field, plainButton, textInput } from "./forms.js";
import { format, h, note, notice, settingNamed } from "./report.js";
import { focusHeading } from "./router.js";
import { readFields, settingField } from "./setting-fields.js";
import { toast } from "./states.js";

const INTERVALS = {
  "1m": "Minute",
  "5m": "5 minutes",
  "15m": "15 minutes",
  "1h": "Hour",
  "4h": "4 hours",
  "1d": "Day",
  "1w": "Week",
};

const UNITS = { s: 1, m: 60, h: 3600, d: 86400, w: 604800 };

function offerSecret(secret, isAgain) {
  const text = textInput("secret", { value: secret, readonly: true });
  text.addEventListener("focus", () => text.select());
  // A page that is not served over TLS or loopback has no clipboard, and the text stays selected.
  async function copy() {
    text.focus();
    await navigator.clipboard?.writeText(secret).then(
      () => (button.textContent = "Copied"),
      () => {},
    );
  }
  const button = plainButton("Copy", copy);
  return ask({
    title: "Keep the webhook's secret",
    about:
      "Each delivery is signed with it, so that you can tell it is rbi's. It is shown only now.",
    body: [
      isAgain &&
        notice("unsure", "It cannot be shown again.", "Copy it, then press “I have kept it”."),
      h("div.secret", field("Secret", text), button),
    ],
    label: "I have kept it",
    dismissal: null,
    submit: () => null,
  });
}

// Only its button closes it.
async function showSecret(schedule) {
  for (let isAgain = false; schedule?.webhook_secret; isAgain = true)
    if (await offerSecret(schedule.webhook_secret, isAgain)) return;
}

const WEBHOOK_HINT =
  "It is sent each signal, a new worst drawdown, stale data and a failure. Slack, Discord, " +
  "Telegram and ntfy get a message, and any other address gets signed JSON.";

function termFields({ every = "1h", stale_after_seconds: patience, webhook } = {}) {
  const unit = Object.entries(UNITS).findLast(([, seconds]) => patience % seconds === 0);
  const shown = { stale_after: patience && `${patience / unit[1]}${unit[0]}` };
  const period = choice("every", { ...INTERVALS, [every]: INTERVALS[every] ?? every }, every);
  const staleAfter = settingField("stale_after", {
    shown,
    base: shown,
    cleared: "none",
    attributes: { pattern: "\\d+[smhdw]", title: "A number, then m, h, d or w, as in 3d" },
  });
  // The rest of a webhook's address is its secret, so only its host is known here.
  const link = settingField("webhook", {
    attributes: { type: "url", ...(webhook && { placeholder: `Keep the one at ${webhook}` }) },
  });
  const drop = checkbox("no-webhook");
  drop.addEventListener("change", () => (link.input.disabled = drop.checked));
  return {
    timing: [field(settingNamed("every").label, period), staleAfter.element],
    webhook: h(
      "div.stack.tight",
      link.element,
      note(WEBHOOK_HINT),
      webhook && checkField("Send to no webhook", drop),
    ),
    read: () => ({
      every: period.value,
      ...readFields([staleAfter, link]),
      ...(drop.checked && { webhook: "none" }),
    }),
  };
}

// Resolves to the schedule as it now is, or to nothing if the user backs out.
export async function editSchedule(schedule) {
  const terms = termFields(schedule);
  const outcome = await ask({
    title: "Edit the schedule",
    about: "Its forward test and its deliveries stay. What still waits goes to the new webhook.",
    body: [h("div.fields", terms.timing), terms.webhook],
    label: "Save",
    submit: () => api.post(`/schedules/${schedule.id}/edit`, terms.read()),
  });
  await showSecret(outcome?.value);
  if (outcome) toast("The schedule is changed.");
  return outcome?.value;
}

// Resolves to the new schedule, or to nothing if the user backs out.
export async function addSchedule({ run, basis: result, account }) {
  const { data: all } = await api.get("/data");
  // A portfolio's schedule follows its own universe.
  const data = !result.portfolio && dataInput({
    account,
    known: all.filter(({ kind }) => kind !== "sample"),
    chosen: result.data.startsWith("sample:") ? [] : [result.data],
    onlyOne: "A market, or a file that you upload again as it grows",
  });
  const terms = termFields();
  const from = settingField("from");
  function submit() {
    const [spec] = data ? data.read().data : [];
    return api.post(`/runs/${run.run}/schedules`, {
      result: result.number,
      data: spec,
      data_options: from.value() && readFields([from]),
      ...terms.read(),
    });
  }
  const params = format.values(result.params);
  const outcome = await ask({
    title: "Start a forward test",
    about: `The approved code${params && `, with ${params},`} runs again whenever the data changes. No model is called, and no order is placed.`,
    body: [
      data ? data.element : note(`It follows the universe ${format.data(result.data)}.`),
      h("div.fields", terms.timing, from.element),
      terms.webhook,
    ],
    label: "Schedule",
    submit,
  });
  await showSecret(outcome?.value);
  return outcome?.value;
}

export const checkSchedule = ({ id }) => api.post(`/schedules/${id}/check`);

export async function testWebhook({ id }) {
  const { problem, service, webhook } = await api.post(`/schedules/${id}/test`);
  if (problem) throw new Error(problem);
  toast(`${service ?? webhook} accepted the test.`);
}

// Resolves to whether it was removed.
export async function removeSchedule({ id, strategy, data, params }) {
  const own = format.values(params);
  const isRemoved = await ask({
    title: "Remove this schedule?",
    about: `${strategy}${own && `, with ${own},`} will no longer be checked on ${format.data(data)}. Its webhook and the list of deliveries go, with any that still wait. The run keeps the forward test, which goes on if you schedule it again.`,
    label: "Remove",
    kind: ".danger",
    submit: () => api.delete(`/schedules/${id}`),
  });
  if (!isRemoved) return false;
  toast("The schedule is removed.");
  focusHeading(); // since the button that had the focus goes with the schedule
  return true;
}
