// The ranges of a sweep, with a running count of its combinations.

import { checkField, checkbox, field, numberInput } from "./forms.js";
import { fill, format, h } from "./report.js";
import { MOST_SWEEP_POINTS } from "./tables.js";

const AXES_AT_FIRST = 2;

const tidy = (value) => Number(value.toPrecision(10));

// Up to five values around the present one. A count stays above zero, and a share below one.
function suggestRange(value) {
  const quarter = Math.abs(value) / 4;
  const step = Number.isInteger(value)
    ? Math.max(Math.round(quarter), 1)
    : Number(quarter.toPrecision(1));
  const values = [-2, -1, 0, 1, 2]
    .map((steps) => tidy(value + steps * step))
    .filter((own) => (value > 0 ? own > 0 : value < 0 || own >= 0))
    .filter((own) => own < 1 || value <= 0 || value >= 1);
  return { from: values[0], to: values.at(-1), step };
}

function axisInput([name, value], index) {
  const use = checkbox(`sweep:${name}`, index < AXES_AT_FIRST);
  const inputs = Object.entries(suggestRange(value)).map(([end, own]) =>
    numberInput(`${end}:${name}`, { value: own, required: true, "aria-label": `${name}: ${end}` }),
  );
  const numbers = () => inputs.map((input) => input.valueAsNumber);
  function count() {
    const [from, to, step] = numbers();
    return step > 0 && to >= from ? Math.floor((to - from) / step + 1e-9) + 1 : NaN;
  }
  const element = h(
    "div.axis",
    checkField(h("code", name), use, `Now ${format.exact(value)}`),
    ["From", "To", "Step"].map((label, i) => field(label, inputs[i])),
  );
  return { element, use, inputs, count, text: () => `${name}=${numbers().join(":")}` };
}

export const sweepable = (params = {}) =>
  Object.entries(params).filter(([, value]) => Number.isFinite(value));

export function sweepInput(params) {
  const axes = sweepable(params).map(axisInput);
  const used = () => axes.filter(({ use }) => use.checked);
  const points = () => used().reduce((product, axis) => product * axis.count(), 1);
  const tally = h("p", { role: "status" });

  function fault() {
    if (!used().length) return "Choose at least one parameter.";
    if (!points())
      return "Each range needs a step above zero, and an end that is not below its start.";
    if (points() > MOST_SWEEP_POINTS)
      return `That is ${format.count(points())} combinations, and the most is ${format.count(MOST_SWEEP_POINTS)}. Take larger steps.`;
  }

  function update() {
    for (const { use, inputs } of axes) for (const input of inputs) input.disabled = !use.checked;
    tally.className = fault() ? "notice unsure" : "notice";
    fill(
      tally,
      fault() ?? [
        h("b", format.plural(points(), "combination"), ". "),
        "Each counts as a trial, and more trials make the verdict stricter.",
      ],
    );
  }

  function read() {
    if (fault()) throw new Error(fault());
    return { params: used().map((axis) => axis.text()) };
  }

  update();
  return {
    read,
    element: h(
      "div.stack",
      { oninput: update },
      axes.map(({ element }) => element),
      tally,
    ),
  };
}
