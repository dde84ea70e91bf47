// The first page: a source, the data and the settings make a run.

import { runUrl } from "./addresses.js";
import { api } from "./api.js";
import { uploadData } from "./data-upload.js";
import { Draft } from "./draft.js";
import { IDEAS, SCRIPTS } from "./examples.js";
import { checkField, checkbox, form } from "./forms.js";
import { folded, h, note, notice } from "./report.js";
import { go, setQuery } from "./router.js";
import { standingBadge } from "./run-standing.js";
import { settingsInput } from "./settings-input.js";
import { sourceInput } from "./source-input.js";
import { sourcesInput } from "./sources-input.js";
import { pageHeading } from "./states.js";
import { SOURCE_NAMES, ago, dotted, titleOf } from "./words.js";

const RECENT_RUNS = 6;
const STEPS = [
  ["A model writes the rules", "Each rule quotes the passage that it comes from."],
  ["You review the code", "It has passed a safety check, and waits for your approval."],
  ["It runs in a sandbox", "With no network, and no way to your files."],
  ["You get a verdict", "On the source's claims, and on look-ahead and luck."],
];

// A File cannot be stored with the draft, but outlasts a visit to another page.
let keptFile = null;

const kindOfCode = (text) => String(text).match(/^class \w+\(.*(Strategy|Portfolio)\):/m)?.[1];

const howItWorks = () =>
  h(
    "aside.card.stack",
    h("h2", "How it works"),
    h(
      "ol.steps",
      STEPS.map(([title, text]) => h("li", h("b", title), note(text))),
    ),
  );

const recentRuns = (runs) =>
  h(
    "aside.card.stack.tight",
    h("div.card-head", h("h2", "Recent runs"), h("a", { href: "/runs" }, "See all")),
    h(
      "ul.recent",
      runs.map((run) =>
        h(
          "li",
          h("a.name", { href: runUrl(run, run.result) }, titleOf(run)),
          note(dotted(SOURCE_NAMES[run.kind], ago(run.created))),
          standingBadge(run),
        ),
      ),
    ),
  );

function exampleButtons(account, source) {
  const examples = Object.entries({ ...(account.has_model && IDEAS), ...SCRIPTS });
  const use = (text) => () => (source.write(text), source.focus());
  return h(
    "div.controls.examples",
    h("span.note", "Try an example"),
    examples.map(([name, text]) => h("button.chip", { type: "button", onclick: use(text) }, name)),
  );
}

const noModel = () =>
  notice("unsure", "This server has no model, so it can test only scripts.", [
    "To test papers, videos and descriptions, run ",
    h("code", "rbi init"),
    " on the server and start it again.",
  ]);

export async function newPage({ query, signal }) {
  const [account, { data: known }, { runs }] = await Promise.all([
    api.get("/account", { signal }),
    api.get("/data", { signal }),
    api.get("/runs", { query: { limit: RECENT_RUNS }, signal }),
  ]);
  // An example would replace what the user has written, so they are offered only before that.
  function onChange(content, isCode) {
    keptFile = content instanceof File ? content : null;
    examples.hidden = content !== "";
    // A paper names its own market, but a script seldom does.
    if (isCode && !wasCode) ownData.open = true;
    // Only a change of the code's kind overrules the user's own choice.
    const kind = kindOfCode(content);
    if (kind && kind !== codeKind) data.choose(kind === "Portfolio");
    [codeKind, wasCode] = [kind, isCode];
  }
  async function onPrices(file) {
    const added = await uploadData(file, account, known);
    if (!added) return;
    data.add(added);
    ownData.open = true;
  }
  const draft = new Draft("new");
  let codeKind, wasCode;
  const start = { chosen: [], shown: {}, ...draft.state };
  if (query.has("data")) {
    Object.assign(start, { chosen: [query.get("data")], shown: { ...start.shown, universe: null } });
    setQuery({}); // or a reload would choose it again
  }
  const data = sourcesInput({ account, known, ...start });
  const ownData = folded(
    ["Data ", h("span.note", "Unless you choose some, rbi finds what the source trades")],
    h("div.stack", data.element),
  );
  ownData.open = Object.values({ chosen: start.chosen, ...start.shown }).some((own) => own?.length);
  const source = sourceInput({ account, signal, onChange, onPrices });
  const examples = exampleButtons(account, source);
  const settings = settingsInput({});
  const approve = checkbox("approve");

  async function submit() {
    const [own, file] = source.read();
    const request = { ...own, ...data.read(), ...settings.read(), approve: approve.checked };
    const run = await api.post("/runs", request, file);
    keptFile = null;
    draft.forget();
    if (!signal.aborted) await go(runUrl(run));
  }

  const body = [
    !account.has_model && noModel(),
    h("div.stack.tight", source.element, examples),
    ownData,
    settings.element,
  ];
  const beside = checkField("Skip my review", approve, "Run any code that passes the safety check");
  const element = form({ body, beside, submit, label: "Start backtest", kind: ".primary.large" });
  const file = keptFile;
  source.write("");
  codeKind = kindOfCode(draft.fields?.source);
  draft.watch(element, data.state, signal);
  if (file) source.attach(file);
  return [
    pageHeading(
      "What do you want to test?",
      "Give a paper, a video, an idea or a script, and learn what its numbers are worth.",
    ),
    h("div.with-aside", h("div.card", element), runs.length ? recentRuns(runs) : howItWorks()),
  ];
}
