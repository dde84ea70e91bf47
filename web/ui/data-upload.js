// Uploads a file of bars. rbi works out the layout, and the options are for when it cannot.

import { api } from "./api.js";
import { ask } from "./dialog.js";
import { checkSize, field, plainButton, textInput } from "./forms.js";
import { wordValue } from "./messages.js";
import { fill, folded, h } from "./report.js";
import { elementsOf, readFields, settingField } from "./setting-fields.js";
import { costsInput } from "./settings-input.js";
import { toast, warningNotices } from "./states.js";
import { DATA_OPTIONS } from "./tables.js";
import { bytes, describeBars } from "./words.js";

export const PRICE_TYPES =
  ".csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods,.json,.jsonl,.ndjson,.parquet,.zip,.gz,.bz2,.xz,.tar,.tgz";

const nameFor = (file) =>
  file.name
    .replace(/(\.(csv|tsv|txt|jsonl?|tar))?\.\w+$/i, "")
    .replace(/[^\w-]+/g, "-")
    .replace(/^[-_]+|-+$/g, "")
    .slice(0, 64);

function showWarnings(data) {
  return ask({
    title: `${data.spec} is added, with warnings`,
    about: `${describeBars(data)}. If a warning matters, mend the file and upload it again.`,
    body: warningNotices(data.warnings),
    label: "Done",
    dismissal: null,
    submit: () => {},
  });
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
  const outcome = await ask({
    title: "Upload price data",
    about: `${file.name}, ${bytes(file.size)}`,
    body: [field("Name", name, describeName()), options, folded("Market and costs", costs.element)],
    label: "Upload",
    submit() {
      checkSize(file, account);
      const query = { ...readFields(fields), ...costs.read() };
      return api.putFile(`/data/${encodeURIComponent(name.value)}`, file, query).catch((error) => {
        const named = (error.parts ?? []).flatMap((part) =>
          fields.filter(({ name }) => name === part.setting).map((own) => [own, part]),
        );
        if (named.length) options.open = true;
        error.remedies = named.map((pair) => remedy(...pair)).filter(Boolean);
        throw error;
      });
    },
  });
  const data = outcome?.value ?? null;
  if (data) data.warnings = data.warnings.filter(({ kind }) => !kind.startsWith("added_"));
  if (data?.warnings.length) await showWarnings(data);
  else if (data) toast(`${data.spec} is added: ${describeBars(data)}.`);
  return data;
}
