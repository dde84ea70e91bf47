// A run's code, to change by hand. It makes a new linked run, from the result in the address.

import { runUrl } from "./addresses.js";
import { api } from "./api.js";
import { Draft } from "./draft.js";
import { checkField, checkbox, form, plainButton } from "./forms.js";
import { describeSettings, h, notice } from "./report.js";
import { go, reload } from "./router.js";
import { paramsInput } from "./settings-input.js";
import { pageHeading } from "./states.js";
import { testInput } from "./test-input.js";
import { titleOf, withCode } from "./words.js";

function faults({ error }, { findings, verdict }) {
  if (verdict === "fail")
    return findings.map(({ line, message }) => notice("bad", `Line ${line}:`, withCode(message)));
  return error?.stage === "execute" && notice("bad", "It failed:", error.message);
}

// A parameter beats the code, and would undo an edit of its value in the class or in bt.run(). So it
// gives way to one.
function yieldToEdits(inputs, code) {
  for (const input of inputs) {
    const name = input.dataset.param;
    const pattern = new RegExp(`^[ \\t]+${name} *[:=].*|[(,] *${name} *=[^,)]*`, "gm");
    const [before, now] = [code.defaultValue, code.value].map((text) => `${text.match(pattern)}`);
    if (input.disabled === (before !== now)) continue;
    input.disabled = before !== now;
    input.value = input.disabled ? "" : input.defaultValue;
  }
}

export async function editPage({ params: [id], query, signal }) {
  const number = query.get("result");
  const [run, review, account, { data: known }] = await Promise.all([
    api.get(`/runs/${id}`, { signal }),
    api.get(`/runs/${id}/review`, { query: { result: number }, signal }),
    api.get("/account", { signal }),
    api.get("/data", { signal }),
  ]);
  const { request } = review;
  const result = run.results?.find((own) => own.number === Number(number));
  // Without a result, what an edit starts from can change, and a draft must not bring back the old.
  const draft = new Draft(`${id} ${number ?? JSON.stringify([review.code_sha256, request])}`);
  const code = h(
    "textarea.code",
    { name: "code", rows: 12, required: true, spellcheck: "false", "aria-label": "The code" },
    review.original ?? review.code,
  );
  const { settings } = request;
  const test = testInput({ account, known, request, result, settings, draft: draft.state });
  test.settings.open ||= describeSettings(settings) !== "";
  const params = paramsInput(request.params, {
    isWhole: true,
    hint: "These override the values in the code, unless you empty them or edit their lines.",
  });
  code.addEventListener("input", () => yieldToEdits(params.inputs, code));
  const approve = checkbox("approve");

  async function submit() {
    const changes = { ...test.read(), ...params.read(), approve: approve.checked };
    const start = { code: code.value, result: result?.number };
    const made = await api.post(`/runs/${id}/revise`, { ...start, ...changes });
    draft.forget();
    if (!signal.aborted) await go(runUrl(made));
  }

  const origin = notice("info", "An edit.", [
    "It starts from ",
    h("a", { href: runUrl(run, result) }, titleOf(run), result && `, result ${result.number}`),
    ", with its data and settings. Its verdict allows for all that you have tried on the same instrument.",
  ]);
  const element = form({
    body: [
      origin,
      !result && faults(run, review),
      h("div.composer", code),
      params.element,
      test.sources,
      test.settings,
    ],
    beside: checkField("Skip my review", approve, "Run any code that passes the safety check"),
    submit,
    label: "Start backtest",
    kind: ".primary.large",
  });
  draft.watch(element, test.state, signal);
  return [
    pageHeading(
      "Edit the code",
      "This makes a new run, and the old one stays as it is.",
      plainButton("Discard my changes", () => (draft.forget(), reload())),
    ),
    h("div.card", element),
  ];
}
