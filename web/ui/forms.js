// Labelled fields, and forms and buttons that show their wait and their failure.

import { icon } from "./icons.js";
import { fill, h } from "./report.js";
import { problem } from "./states.js";
import { bytes } from "./words.js";

export const field = (label, control, hint) =>
  h("label.field", h("span", [label]), control, hint && h("small", hint));

export const checkField = (label, control, hint) =>
  h("label.check", control, h("span", [label], hint && h("small", hint)));

export const checkbox = (name, checked) => h("input", { type: "checkbox", name, checked });

export const numberInput = (name, attributes) =>
  h("input", { type: "number", step: "any", name, ...attributes });

export const textInput = (name, attributes) =>
  h("input", {
    name,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });

// `options` maps each value to its words.
export const choice = (name, options, chosen) =>
  h(
    "select",
    { name },
    Object.entries(options).map(([value, text]) =>
      h("option", { value, selected: value === chosen }, text),
    ),
  );

export const plainButton = (text, onclick, kind = "") =>
  h(`button.button${kind}`, { type: "button", onclick }, text);

// The button is marked busy and not disabled, which would take the keyboard's focus from it.
async function whileBusy(button, problems, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  fill(problems);
  try {
    await work();
  } catch (error) {
    fill(problems, problem(error)).scrollIntoView({ block: "nearest" });
  } finally {
    button.ariaBusy = null;
  }
}

export const problemPlace = () => h("div.problems", { role: "alert" });

export function actionButton(text, problems, work, kind) {
  const button = plainButton(text, () => whileBusy(button, problems, work), kind);
  return button;
}

// `submit` may throw an Error, whose message is then shown above the buttons.
export function form({ body, label, submit, kind = ".primary", beside }) {
  const button = h(`button.button${kind}`, { type: "submit" }, label);
  const problems = problemPlace();
  const element = h("form.stack", body, problems, h("div.form-actions", beside, button));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(button, problems, submit);
  });
  element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) element.requestSubmit();
  });
  // A browser cannot point at a wrong field that is folded away.
  const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");
  element.addEventListener("invalid", unfold, true);
  return element;
}

export function checkSize(file, account) {
  const { limit } = account.limits.upload_bytes;
  if (file.size === 0) throw new Error(`${file.name} is empty.\nChoose another file.`);
  if (file.size > limit)
    throw new Error(
      `${file.name} is ${bytes(file.size)}, and you may upload ${bytes(limit)}.\nChoose a smaller file.`,
    );
}

export function fileButton(text, accept, onFile) {
  const input = h("input", { type: "file", accept, hidden: true });
  input.addEventListener("change", () => {
    if (input.files[0]) onFile(input.files[0]);
    input.value = "";
  });
  return h(
    "span",
    input,
    plainButton([icon("upload"), text], () => input.click()),
  );
}

// A file may be dropped anywhere in the window, since one that misses would replace the page.
export function acceptDrops(zone, signal, onFile) {
  const on = (type, handle) =>
    addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && handle(event), {
      signal,
    });
  const light = (isOn) => zone.classList.toggle("dropping", isOn);
  on("dragover", (event) => {
    event.preventDefault();
    light(true);
  });
  on("dragleave", () => light(false));
  on("drop", (event) => {
    event.preventDefault();
    light(false);
    const [file] = event.dataTransfer.files;
    if (file && !document.querySelector("dialog[open]")) onFile(file);
  });
}
