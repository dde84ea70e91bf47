// The strategy as the model read it, each rule beside the passage that it rests on.

const RULE_LISTS = [
  ["Entry", "entry"],
  ["Exit", "exit"],
  ["Sizing", "sizing"],
];

const listOf = (value) => [value ?? []].flat();

function specRule(item) {
  const { rule, quote, where, support } = typeof item === "string" ? { rule: item } : item;
  const isQuoted = support === "quoted";
  const doubt = support === "not_in_source" ? ": its quote is not in the source" : "";
  return h(
    "div.rule",
    h("p", [rule]),
    !isQuoted &&
      (support === "revision"
        ? badge("plain", "From a revision")
        : badge("unsure", `The model's own${doubt}`)),
    quote &&
      h("blockquote", h(isQuoted ? "q" : "s", [quote]), isQuoted && where && h("cite", [where])),
  );
}

const specInstrument = (item) => ({
  ...(item?.symbol && item),
  rule: `${item?.symbol ?? item}${item?.role === "read" ? " (read, and not traded)" : ""}`,
});

const SPEC_TERMS = {
  bar: "Bar size",
  timezone: "Time zone",
  trade_on_close: "Trades at the close",
  leverage: "Leverage",
  cash: "Starting cash",
  costs: "Costs",
  period: "Period",
  published: "Published",
};

// Each as a rule, so that it shows its passage.
function specTerms(spec) {
  const words = (value) => (typeof value === "object" ? describeSettings(value) : `${value}`);
  return Object.entries(SPEC_TERMS)
    .filter(([key]) => spec[key] != null && words(spec[key]))
    .map(([key, name]) => ({ ...spec.quotes?.[key], rule: `${name}: ${words(spec[key])}` }));
}

const specClaim = (claim) => ({
  ...claim,
  rule: `${metricRow(claim.metric).name}: ${claim.value}${/_pct$/.test(claim.metric) ? "%" : ""}`,
});

function specForm(spec) {
  const lists = RULE_LISTS.map(([title, key]) => [title, listOf(spec[key])]).filter(
    ([, rules]) => rules.length,
  );
  const rules = lists.flatMap(([, own]) => own);
  const quoted = rules.filter((rule) => rule.support === "quoted").length;
  const parameters = listOf(spec.parameters).map(({ name, value, meaning }) => [
    h("code", `${name} = ${format.value(value)}`),
    meaning || "–",
  ]);
  const list = (title, items) => items.length > 0 && part(title, points(items));
  const supported = (title, items) =>
    items.length > 0 && part(title, h("div", items.map(specRule)));
  return section(
    "Rules",
    rules.length > 0 &&
      badge(
        quoted === rules.length ? "good" : "unsure",
        `${quoted} of ${format.plural(rules.length, "rule")} quoted`,
      ),
    spec.summary && h("p", [spec.summary]),
    h(
      "div.pair",
      h(
        "div.stack",
        lists.map(([title, own]) => supported(title, own)),
        supported("Claims", listOf(spec.claims).map(specClaim)),
      ),
      h(
        "div.stack",
        list("Revised at the user's request", listOf(spec.revisions)),
        supported("Instruments", listOf(spec.instruments).map(specInstrument)),
        spec.timeframe && !spec.bar && part("Timeframe", h("p", [spec.timeframe])),
        supported("Terms", specTerms(spec)),
        parameters.length > 0 && part("Parameters", facts(parameters)),
        list("Assumed by the model", listOf(spec.assumed)),
        list("Added by the model", listOf(spec.added)),
        list("Left out", listOf(spec.left_out)),
        list("Other strategies in the source", listOf(spec.other_strategies)),
      ),
    ),
  );
}

function specSection({ spec, spec_text: text }) {
  if (spec) return specForm(spec);
  return text && section("Rules", badge("unsure", "No quotes were checked"), h("p.prose", text));
}
