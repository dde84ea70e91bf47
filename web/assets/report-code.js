// The code that ran, what was changed in it, and the chain of hashes from the source to the result.

// One pattern, since a highlighting library would be copied into every report.
const PYTHON_TOKEN = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
    /\b(?<number>\d[\d_]*\.?\d*(?:e[-+]?\d+)?)/,
    /\b(?<keyword>and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|True|False|None)\b/,
    /\w+|\s+|[^]/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);
const STEPS_A_PAGE = 50;
const ORIGINS = {
  file: "Given by the user",
  response: "Taken from a saved answer",
  model: "Written by the model",
  edit: "Edited by the user",
  repair: "Repaired by the model",
  revision: "Revised by the model",
};

function codeListing(code, findings) {
  const rows = [h("span.row")];
  for (const match of code.trimEnd().matchAll(PYTHON_TOKEN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    match[0].split("\n").forEach((text, i) => {
      if (i > 0) rows.push(h("span.row"));
      rows.at(-1).append(kind ? h(`span.${kind}`, text) : text);
    });
  }
  for (const finding of findings) rows[finding.line - 1]?.classList.add(findingTone(finding));
  return h("pre.source.numbered", { tabindex: 0 }, h("code", rows));
}

function diffListing(title, diff) {
  const row = (line) =>
    h({ "+": "span.row.good", "-": "span.row.bad" }[line[0]] ?? "span.row", line);
  return (
    diff &&
    folded(title, h("pre.source", { tabindex: 0 }, h("code", diff.trimEnd().split("\n").map(row))))
  );
}

const findingTone = ({ severity }) => (severity === "high" ? "bad" : "unsure");

const originOf = ({ origin }) => ORIGINS[origin] ?? format.words(origin);

// Each attempt, with the fault that sent it back to the model.
function attemptHistory(attempts) {
  const entries = Object.entries(attempts).map(([number, attempt]) =>
    part(
      `${number}. ${originOf(attempt)}`,
      diffListing("What changed", attempt.edit_diff),
      attempt.fault && notice("unsure", "Sent back:", attempt.fault),
    ),
  );
  return entries.length > 1 && folded(`All ${entries.length} attempts`, h("div.stack", entries));
}

function codeSection({ run, attempts }, result) {
  const latest = Object.keys(attempts).length;
  const number = result?.attempt ?? latest;
  const attempt = attempts[number];
  if (!attempt) return null;
  const findings = number === latest ? (run.findings ?? []) : [];
  return section(
    "Code",
    note(originOf(attempt), latest > 1 && ` · attempt ${number} of ${latest}`),
    findings.map((finding) =>
      notice(findingTone(finding), `Line ${finding.line}:`, finding.message),
    ),
    attempt.code === undefined
      ? empty("The code's file is missing, or has changed since rbi wrote it.")
      : codeListing(attempt.code, findings),
    diffListing("What rbi removed or changed, to run it on its bars", attempt.adapt_diff),
    latest > 1
      ? attemptHistory(attempts)
      : diffListing("What the revision changed", attempt.edit_diff),
  );
}

// A schedule's results add steps by the hundred.
function stepsTable(steps) {
  return pagedPart(
    null,
    [
      {
        name: "State",
        left: true,
        cell: ({ state }) => badge(state === "ok" ? "good" : "bad", state),
      },
      { name: "Stage", left: true, cell: ({ stage }) => stage },
      { name: "Item", left: true, cell: ({ item }) => item },
      {
        name: "SHA-256",
        left: true,
        cell: ({ sha256 }) => h("span.hash", { title: sha256 }, sha256?.slice(0, 16)),
      },
    ],
    steps,
    { size: STEPS_A_PAGE },
  );
}

function provenanceSection({ run, provenance: { intact, steps } }, result) {
  const { source, model, approval } = run;
  const hash = (text) => text && h("span.hash", text);
  const codeHash = result?.code_sha256 ?? run.code_sha256;
  const versions = Object.entries(result?.runtime ?? {}).map((entry) => entry.join(" "));
  return section(
    "Provenance",
    intact ? badge("good", "Every hash matches") : badge("bad", "The chain is broken"),
    !intact && stepsTable(steps.filter(({ state }) => state !== "ok")),
    facts([
      ["Run", `${run.run}, started ${run.created.slice(0, 16).replace("T", " ")}`],
      [source?.kind === "code" ? "Edit of" : "Revision of", run.parent && `run ${run.parent}`],
      ["Source", source && [source.kind, source.location].filter(Boolean).join(": ")],
      [
        "Model",
        model && `${model.answered ?? model.asked}, ${format.plural(model.requests, "request")}`,
      ],
      ["Code", hash(codeHash)],
      [
        "Approval",
        approval &&
          approval.code_sha256 === codeHash &&
          `${approval.decision} ${approval.method === "policy" ? "without a review" : `by ${approval.method}`}`,
      ],
      ["Data", result && [result.data, h("br"), hash(result.data_sha256)]],
      ["Engine", result?.engine],
      ["Sandbox", result?.sandbox],
      ["Worker", result?.worker],
      ["Runtime", versions.join(", ")],
    ]),
    folded(`All ${steps.length} steps`, stepsTable(steps)),
  );
}
