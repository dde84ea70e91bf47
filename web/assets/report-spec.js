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
    !isQuoted && badge("unsure", `The model's own${doubt}`),
    quote &&
      h("blockquote", h(isQuoted ? "q" : "s", [quote]), isQuoted && where && h("cite", [where])),
  );
}

const specInstrument = (item) =>
  `${item?.symbol ?? item}${item?.role === "read" ? " (read, and not traded)" : ""}`;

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
  return section(
    "Spec",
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
        lists.map(([title, own]) => part(title, h("div", own.map(specRule)))),
      ),
      h(
        "div.stack",
        list("Revised at the user's word", listOf(spec.revisions)),
        list("Instruments", listOf(spec.instruments).map(specInstrument)),
        spec.timeframe && part("Timeframe", h("p", [spec.timeframe])),
        spec.timezone && part("Time zone", h("p", [spec.timezone])),
        parameters.length > 0 && part("Parameters", facts(parameters)),
        list("Assumed by the model", listOf(spec.assumed)),
        list("Left out", listOf(spec.left_out)),
      ),
    ),
  );
}

function specSection({ spec, spec_text: text }) {
  if (spec) return specForm(spec);
  return text && section("Spec", badge("unsure", "No quotes were checked"), h("p.prose", text));
}
