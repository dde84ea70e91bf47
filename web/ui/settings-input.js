// A backtest's settings and a strategy's parameters.
//
// Only what differs from `base` is sent, since what is sent beats a script's own settings.

import { checkField, checkbox, field, numberInput, textInput } from "./forms.js";
import { folded, format, h, note } from "./report.js";

const DATE = /^\d{4}-\d\d-\d\d$/;
const tidy = (value) => Number(value.toPrecision(12));
const PLAIN = { show: (value) => value, send: (value) => value };
const PERCENT = { show: (value) => tidy(value * 100), send: (value) => tidy(value / 100) };
const INVERSE = { show: (value) => tidy(1 / value), send: (value) => 1 / value };

// [key, label, unit, attributes]
const NUMBERS = [
  ["cash", "Starting cash", PLAIN, { min: 0.01, max: 1e15, placeholder: "1,000,000" }],
  ["commission", "Commission, %", PERCENT, { min: -10, max: 9.99, placeholder: "0.1" }],
  ["spread", "Spread, %", PERCENT, { min: 0, max: 10, placeholder: "0" }],
  ["margin", "Leverage", INVERSE, { min: 1, max: 1000, placeholder: "1" }],
];
const SWITCHES = [
  ["fractional", "Fractional units", "For a price that is above the cash"],
  ["exclusive_orders", "One trade at a time", "Each new order closes the open trades"],
];

const given = (entries) => Object.fromEntries(entries.filter(([, value]) => value !== undefined));

// `dataOptions` are sent on as they are, but for the dates, which have fields.
export function settingsInput({ shown = {}, base = {}, dataOptions = {}, hint }) {
  const numbers = NUMBERS.map(([key, label, unit, attributes]) => {
    const textOf = (values) => (Number.isFinite(values[key]) ? `${unit.show(values[key])}` : "");
    const input = numberInput(key, { ...attributes, value: textOf(shown) });
    const isChanged = () => input.value !== "" && input.value !== textOf(base);
    const read = () => (isChanged() ? unit.send(input.valueAsNumber) : undefined);
    return { key, read, element: field(label, input) };
  });
  const switches = SWITCHES.map(([key, label, hint]) => {
    const input = checkbox(key, Boolean(shown[key]));
    const read = () => (input.checked === Boolean(base[key]) ? undefined : input.checked);
    return { key, read, element: checkField(label, input, hint) };
  });
  // The command line and the API also take a time of day, which a date field cannot hold.
  const [from, to] = ["from", "to"].map((name) => {
    const value = dataOptions[name];
    return !value || DATE.test(value)
      ? h("input", { type: "date", name, value })
      : textInput(name, { value, maxlength: 200 });
  });
  const timeout = numberInput("timeout", { min: 0.1, placeholder: "The server's" });
  const strategy = textInput("strategy", { maxlength: 200, placeholder: "The only one" });
  const elements = (controls) => controls.map(({ element }) => element);
  const textOf = (input) => input.value.trim() || undefined;

  function read() {
    const options = given(Object.entries({ ...dataOptions, from: textOf(from), to: textOf(to) }));
    return given([
      ...[...numbers, ...switches].map((control) => [control.key, control.read()]),
      ["data_options", Object.keys(options).length ? options : undefined],
      ["timeout", timeout.valueAsNumber || undefined],
      ["strategy", textOf(strategy)],
    ]);
  }

  const body = [
    h(
      "div.fields.settings",
      elements(numbers),
      field("From", from),
      field("To", to),
      field("Time limit, seconds", timeout),
      field("Class", strategy),
    ),
    h("div.fields.wide", elements(switches)),
    hint && note(hint),
  ];
  const element = folded("Settings", h("div.stack", body));
  // Dates that are kept from an earlier test must not go unseen.
  element.open = Boolean(from.value || to.value);
  return { element, read };
}

// As on the command line, what is not JSON is text.
function parseValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function paramsInput(shown = {}, base = {}) {
  const inputs = Object.entries(shown).map(([name, value]) =>
    (Number.isFinite(value) ? numberInput : textInput)(`param:${name}`, {
      value: format.value(value),
      required: true,
      "data-param": name,
    }),
  );
  function read() {
    const changed = inputs.filter(
      (input) => input.value !== format.value(base[input.dataset.param]),
    );
    const params = changed.map((input) => [input.dataset.param, parseValue(input.value)]);
    return params.length ? { params: Object.fromEntries(params) } : {};
  }
  const fields = inputs.map((input) => field(input.dataset.param, input));
  const element =
    fields.length > 0 && h("fieldset", h("legend", "Parameters"), h("div.fields", fields));
  return { element, read };
}
