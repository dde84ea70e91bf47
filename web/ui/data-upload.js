// Uploads a file of bars. rbi works out the layout, and the options are for when it cannot.

import { api } from "./api.js";
import { ask } from "./dialog.js";
import { checkSize, field, plainButton, textInput } from "./forms.js";
import { fill, folded, h, wordValue } from "./report.js";
import { elementsOf, readFields, settingField } from "./setting-fields.js";
import { costsInput } from "./settings-input.js";
import { toast, warningNotices } from "./states.js";
import { DATA_OPTIONS } from "./tables.js";
import { bytes, describeBars } from "./words.js";

export const PRICE_TYPES =
  ".csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods,.json,.jsonl,.ndjson,.parquet,.zip,.gz,.bz2,.xz,.tar,.tgz";

const NAME = /^[a-z0-9][\w.-]*(?<!\.csv|\.tsv|\.txt)$/i;
const SNIFFED_BYTES = 2 ** 20;
const NOT_WORDS = /^[\s,;|"-]*$|(date|time|ticker|close)[">]?[,;|\t]\S|high\W+low\W+close/i;

function isRow(line) {
  const [digits, letters] = [/\d/g, /\p{L}/gu].map((pattern) => line.match(pattern)?.length ?? 0);
  return digits >= 6 && digits > 2 * letters;
}

// Of these types, only plain text may hold a strategy instead. The test is that of ingest/file_type.c.
export async function holdsPrices(file) {
  const ending = file.name.toLowerCase().match(/\.\w+$/)?.[0];
  if (ending !== ".txt") return PRICE_TYPES.split(",").includes(ending);
  const lines = (await file.slice(0, SNIFFED_BYTES).text()).split(/[\r\n]/);
  if (file.size > SNIFFED_BYTES) lines.pop(); // which is cut short
  const others = lines.filter((line) => !isRow(line));
  return lines.length - others.length >= 3 && others.every((line) => NOT_WORDS.test(line));
}

const tidyName = (text) =>
  text
    .replace(/[^\w-]+/g, "-")
    .replace(/^[-_]+|-+$/g, "")
    .slice(0, 64);

const nameFor = (file) => tidyName(file.name.replace(/(\.(csv|tsv|txt|jsonl?|tar))?\.\w+$/i, ""));

function checkName(input) {
  input.value = input.value.trim();
  if (NAME.test(input.value)) return;
  const tidy = tidyName(input.value);
  const rename = () => {
    input.value = tidy;
    input.dispatchEvent(new Event("input"));
    input.focus();
  };
  throw Object.assign(
    new Error(
      `“${input.value}” cannot be a name.\nUse letters, digits, dots, - and _, with no ending such as .csv.`,
    ),
    { remedies: tidy ? [plainButton(`Call it ${tidy}`, rename)] : [] },
  );
}

// The server drops an upload whose connection closes, but may have had it stored just before.
async function findStored(name, known) {
  const { data } = await api.get("/data").catch(() => ({ data: known }));
  const [before, now] = [known, data].map((all) => all.find(({ spec }) => spec === name));
  const isStored = now?.sha256 !== before?.sha256;
  toast(isStored ? `It was too late to stop: ${name} is stored.` : "The upload is cancelled.");
}

const mentionsIn = ({ parts }, fields) =>
  (parts ?? []).flatMap((part) =>
    fields.filter(({ name }) => name === part.setting).map((own) => [own, part]),
  );

// A run would stop at a split or a spike, so each way to settle one gets a button that uploads the
// file again. Resolves to what is then stored, or to nothing.
async function showWarnings(data, fields, send) {
  let isSettled = false;
  const settle = ([{ label, input }, mention]) =>
    plainButton(`Set ${label} to ${wordValue(mention)}`, ({ target }) => {
      [input.value, isSettled] = [mention.value, true];
      target.form.requestSubmit();
    });
  const buttons = data.warnings
    .filter(({ kind }) => ["likely_split", "price_spike"].includes(kind))
    .flatMap((warning) => mentionsIn(warning, fields))
    .filter(([, { value }]) => value)
    .map(settle);
  const outcome = await ask({
    title: `${data.spec} is added, with warnings`,
    about: `${describeBars(data)}. The Data page keeps these warnings.`,
    body: [warningNotices(data.warnings), buttons.length > 0 && h("div.controls", buttons)],
    label: "Done",
    dismissal: null,
    submit(signal) {
      if (!isSettled) return null;
      isSettled = false;
      return send(signal);
    },
  });
  return outcome?.value;
}

// A button that gives the field the value that a refusal names, and tries again. Any other value is
// only an example, and what the user has typed is not replaced.
function remedy({ label, choices, input }, mention) {
  const { action, value } = mention;
  if (choices ? !choices[value] : action !== "set" || !value || input.value) return null;
  return plainButton(`Set ${label} to ${wordValue(mention)}`, () => {
    input.value = value;
    input.focus();
    input.form.requestSubmit();
  });
}

// Resolves to the stored data, or to null. `known` is the data that the account has.
export async function uploadData(file, account, known) {
  const name = textInput("name", { value: nameFor(file), required: true, maxlength: 64 });
  const hint = h("span");
  const describeName = () =>
    fill(
      hint,
      known.some(({ spec }) => spec === name.value)
        ? h("span.down", "This replaces your data of that name. Earlier results keep their bars.")
        : "Letters, digits, dots, - and _",
    );
  name.addEventListener("input", describeName);
  const fields = DATA_OPTIONS.filter(({ type }) => type !== "date").map((row) =>
    settingField(row),
  );
  const options = folded("How to read the file", h("div.fields", elementsOf(fields)));
  const costs = costsInput();
  async function send(signal) {
    const query = { ...readFields(fields), ...costs.read() };
    const stored = await api.putFile(`/data/${name.value}`, file, query, signal);
    const isOfPrices = ({ kind }) => !kind.startsWith("added_");
    return { ...stored, warnings: stored.warnings.filter(isOfPrices) };
  }
  const outcome = await ask({
    title: "Upload price data",
    about: `${file.name}, ${bytes(file.size)}`,
    body: [field("Name", name, describeName()), options, folded("Market and costs", costs.element)],
    label: "Upload",
    canStop: true,
    submit(signal) {
      checkSize(file, account);
      checkName(name);
      return send(signal).catch(async (error) => {
        if (signal.aborted) await findStored(name.value, known);
        const named = mentionsIn(error, fields);
        if (named.length) options.open = true;
        error.remedies = named.map((pair) => remedy(...pair)).filter(Boolean);
        throw error;
      });
    },
  });
  let data = outcome?.value ?? null;
  for (let next = data; next?.warnings.length; data = next ?? data)
    next = await showWarnings(data, fields, send);
  // A later dialog must know that this name is taken.
  const place = known.findIndex(({ spec }) => spec === data?.spec);
  if (data) known[place < 0 ? known.length : place] = data;
  if (data?.warnings.length === 0) toast(`${data.spec} is added: ${describeBars(data)}.`);
  return data;
}
