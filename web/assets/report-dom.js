// The page's building blocks. Text enters the page only through h(), as text nodes.

// h("td.left", {title: "..."}, "text", child, [more]). What is null or false is left out.
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const hasOptions = children[0] && Object.getPrototypeOf(children[0]) === Object.prototype;
  for (const [key, value] of Object.entries(hasOptions ? children.shift() : {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style")
      for (const part in value) element.style.setProperty(part, value[part]);
    else if (value != null && value !== false)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) element.append(child);
  return element;
}

const badge = (tone, text) => h(`span.badge.${tone}`, text);
const note = (...text) => h("p.note", text);
const empty = (...text) => h("p.empty", text);
const notice = (tone, label, text) => h(`p.notice.${tone}`, h("b", label, " "), text);
const points = (items) =>
  items?.length > 0 &&
  h(
    "ul.points",
    items.map((item) => h("li", [item])),
  );
const part = (title, ...body) => h("div.stack.tight", h("h3", title), body);
const folded = (title, ...body) => h("details", h("summary", title), body);
const button = (text, onclick, label) => h("button", { onclick, "aria-label": label }, text);
const wrapping = (...text) => h("div.wrapping", text);
const gain = (value, text) => h(value > 0 ? "span.up" : value < 0 ? "span.down" : "span", text);
const change = (value) => gain(value, format.change(value));

// A card, which the bar at the top links to.
function section(title, controls, ...body) {
  const head = h("div.card-head", h("h2", title), h("div.controls", [controls]));
  const id = title.toLowerCase().replaceAll(" ", "-");
  return h("section.card.stack", { id, "data-name": title }, head, body);
}

// `rows` are [name, value]; one without a value is left out.
function facts(rows) {
  const known = rows.filter(([, value]) => value);
  return h(
    "dl.facts",
    known.map(([name, value]) => [h("dt", [name]), h("dd", [value])]),
  );
}

// Each of `columns` is {name, cell(row), left, sort}. Wide tables scroll sideways.
function table(columns, rows, current) {
  const cell = (tag, column, ...rest) => h(column.left ? `${tag}.left` : tag, ...rest);
  const head = columns.map((column) =>
    cell("th", column, { "aria-sort": column.sort }, column.name),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      { "aria-current": row === current ? "true" : null },
      columns.map((column) => cell("td", column, [column.cell(row)])),
    ),
  );
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

// Calls `draw(from, to)` for each page of `count` rows that is turned to, starting with `show(0)`.
function pager(count, size, draw) {
  let first = 0;
  const position = h("span.note");
  const back = button("Previous", () => show(first - size));
  const next = button("Next", () => show(first + size));
  function show(start) {
    const end = Math.min((first = start) + size, count);
    const focused = document.activeElement;
    draw(first, end);
    fill(position, `${format.count(first + 1)} to ${format.count(end)} of ${format.count(count)}`);
    [back.disabled, next.disabled] = [first === 0, end === count];
    // A button that is disabled drops the keyboard's focus.
    if (focused.disabled) (focused === next ? back : next).focus();
  }
  return { show, controls: [position, count > size && h("span.group", back, next)] };
}

// A table, `size` rows at a time. `total` may be more than the rows, where only some were kept.
function pagedPart(title, columns, rows, { size = 6, total = rows.length } = {}) {
  const body = h("div");
  const pages = pager(rows.length, size, (from, to) =>
    fill(body, table(columns, rows.slice(from, to))),
  );
  pages.show(0);
  const controls = rows.length > size && h("div.controls", pages.controls);
  return h(
    "div.stack.tight",
    (title || controls) && h("div.card-head", title, controls),
    body,
    total > rows.length && note(`${rows.length} of the ${format.count(total)} are listed.`),
  );
}

// A cell that is greener or redder the closer `value` is to `scale`.
function heatCell(value, scale, text, title) {
  if (!isNumber(value)) return h("td.soft", { title }, text);
  const depth = Math.round(50 * Math.min(Math.abs(value) / (scale || 1), 1));
  const style = { "--depth": `${depth}%` };
  return h(`td.shaded.${value < 0 ? "bad" : "good"}`, { title, style }, text);
}

function toggle(text, isOn, onChange) {
  const element = button(text, () => {
    isOn = !isOn;
    element.setAttribute("aria-pressed", isOn);
    onChange(isOn);
  });
  element.setAttribute("aria-pressed", isOn);
  return element;
}

// `onChange` gets the index of the choice.
function select(label, choices, chosen, onChange) {
  const options = choices.map((text, i) =>
    h("option", { selected: i === chosen ? "" : null }, text),
  );
  const onchange = (event) => onChange(event.target.selectedIndex);
  return h("label", label, h("select", { onchange }, options));
}

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
