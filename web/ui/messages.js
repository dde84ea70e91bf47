// The server's errors and warnings in the pages' words. Each has a `message`, and has `parts` if it
// names a setting or a next step.

import { ALL_SETTINGS } from "./tables.js";

const VERBS = { set: "set ", raise: "raise ", lower: "lower " };
const INVERSE_VERBS = { ...VERBS, raise: "lower ", lower: "raise " };
// A page has a button for these.
const BUTTONS = ["resume", "correct"];

// These are no fields to set. Each gives the words that ask for it, from the mention's value.
const CHOOSERS = {
  data: () => "choose “Price data”",
  universe: () => "choose a “Universe”",
  with: (value) => `add ${value?.split("=")[0] ?? "it"} under “Other series”`,
};

export const settingNamed = (name) => ALL_SETTINGS.find((row) => row.name === name);

// As the setting's field shows it.
export function wordValue({ setting, value }) {
  const { type, choices } = settingNamed(setting);
  if (choices?.[value]) return `“${choices[value]}”`;
  if (!Number(value)) return value;
  if (type === "percent") return `${Number((value * 100).toPrecision(12))}%`;
  return type === "inverse" ? Number((1 / value).toPrecision(3)) : value;
}

function wordPart(part, i, parts) {
  if (typeof part === "string") return part;
  const { text, action, setting, value } = part;
  const row = settingNamed(setting);
  if (!row) return BUTTONS.includes(action) ? "" : text;
  if (action === "set" && CHOOSERS[setting]) return CHOOSERS[setting](value);
  const verb = (row.type === "inverse" ? INVERSE_VERBS : VERBS)[action];
  if (!value) return `${verb ?? ""}“${row.label}”`;
  if (verb) return `${verb}“${row.label}” to ${wordValue(part)}`;
  // Another value of the setting that was just named.
  const before = parts[i - 2];
  return before?.setting === setting && before.value
    ? wordValue(part)
    : `“${row.label}” set to ${wordValue(part)}`;
}

const wordMessage = ({ message = "", parts }) => parts?.map(wordPart).join("").trim() ?? message;

// Leaves a first word alone if it is a name, such as prices.csv.
const sentence = (line) =>
  line.replace(/^(?!rbi )[a-z](?=[a-z']*[ ,])/, (first) => first.toUpperCase()) +
  (/[\w”")]$/.test(line) && !line.startsWith(" ") ? "." : "");

// Returns the cause, and what follows it, which is the next step.
export function explain(error) {
  const [cause, ...advice] = wordMessage(error ?? {}).split("\n");
  return [sentence(cause), advice.map(sentence).join("\n")];
}

// Returns a run, a result or a schedule for the report's sections, which show a message as it is.
export function inPageWords(owner) {
  const worded = (own) => own && { ...own, message: wordMessage(own) };
  const { warnings = [], verdict, failure, stale } = owner;
  const wordReason = (reason) =>
    wordMessage(warnings.find(({ message }) => message === reason) ?? { message: reason });
  return {
    ...owner,
    warnings: warnings.map(worded),
    verdict: verdict && { ...verdict, reasons: verdict.reasons.map(wordReason) },
    failure: worded(failure),
    stale: worded(stale),
  };
}
