// Chooses the bars to test on: the account's, a new file's, or a provider's.

import { PRICE_TYPES, uploadData } from "./data-upload.js";
import { ask } from "./dialog.js";
import { choice, field, fileButton, plainButton, textInput } from "./forms.js";
import { icon } from "./icons.js";
import { fill, format, h } from "./report.js";
import { MOST_DATA, PROVIDERS } from "./tables.js";

async function askForMarket() {
  const names = Object.entries(PROVIDERS).map(([key, { label, needsKey }]) => [
    key,
    needsKey ? `${label} (needs a key)` : label,
  ]);
  const provider = choice("provider", Object.fromEntries(names));
  const symbol = textInput("symbol", { required: true, pattern: "[\\w.\\-]+", maxlength: 40 });
  const interval = h("select", { name: "interval" });
  function follow() {
    const { example, intervals } = PROVIDERS[provider.value];
    symbol.placeholder = example;
    // Bars of seconds would take too long to fetch.
    const offered = intervals.filter((text) => !text.endsWith("s")).reverse();
    fill(
      interval,
      offered.map((text) => h("option", { selected: text === "1d" }, text)),
    );
  }
  provider.addEventListener("change", follow);
  follow();
  const outcome = await ask({
    title: "Add a market",
    about:
      "Its bars are fetched when they are first needed. For short bars, set “From”, or the whole history is fetched.",
    body: h(
      "div.fields",
      field("Provider", provider),
      field("Symbol", symbol),
      field("Bars", interval),
    ),
    label: "Add",
    submit: () => ({ spec: `${provider.value}:${symbol.value.toUpperCase()}:${interval.value}` }),
  });
  return outcome?.value;
}

function years({ from, to }) {
  const [first, last] = [from, to].map((time) => time.slice(0, 4));
  return first === last ? first : `${first}–${last}`;
}

const option = (type, data, checked) =>
  h(
    "label.option",
    h("input", { type, name: "data", value: data.spec, checked }),
    h(
      "span",
      h("b", data.spec),
      h(
        "small",
        data.bars ? `${format.plural(data.bars, "bar")} · ${years(data)}` : "To be fetched",
      ),
    ),
  );

// With `isOptional`, choosing nothing leaves the choice to the server. `onlyOne` says what a single
// choice is for.
export function dataInput({ account, known, chosen, isOptional, onlyOne }) {
  const type = onlyOne ? "radio" : "checkbox";
  const list = h(
    "div.options",
    known.map((data) => !data.rates && option(type, data, chosen.includes(data.spec))),
  );
  const boxes = () => [...list.querySelectorAll("input")];

  function add(data) {
    if (!data || data.rates) return;
    for (const box of boxes())
      if (box.value === data.spec) box.closest("label").remove();
      // A sample is only a stand-in until there is data of one's own.
      else if (box.defaultChecked && box.value.startsWith("sample:")) box.checked = false;
    list.prepend(option(type, data, true));
    list.scrollTop = 0;
  }

  function read() {
    const data = boxes().flatMap((box) => (box.checked ? [box.value] : []));
    if (data.length > MOST_DATA)
      throw new Error(`A run takes up to ${MOST_DATA} data sets.\nChoose fewer.`);
    if (data.length) return { data };
    if (isOptional) return {};
    boxes()[0]?.focus();
    throw new Error("No price data is chosen.\nChoose a data set, upload a file, or add a market.");
  }

  const element = h(
    "fieldset",
    h(
      "legend",
      "Price data ",
      h("span.note", onlyOne ?? "Each one that you choose gives a result"),
    ),
    list,
    h(
      "div.controls",
      fileButton("Upload a price file", PRICE_TYPES, (file) =>
        uploadData(file, account, known).then(add),
      ),
      plainButton([icon("plus"), "Add a market"], () => askForMarket().then(add)),
    ),
  );
  return { element, read };
}
