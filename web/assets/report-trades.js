// The trades, sorted by any column, a page at a time.

const TRADES_A_PAGE = 12;

const sideOf = (size) => (size > 0 ? "Long" : "Short");
const profitOf = (value) => gain(value, format.signed(value));

// Each has `key`, which gives what it sorts by.
function tradeColumns({ trades, time, formatTime, symbols }, showTrade) {
  const of = (name) => (i) => trades[name][i];
  const column = (name, key, show, left) => ({ name, key, left, cell: (i) => show(key(i)) });
  const timeOf = (bar) => formatTime(time[bar]);
  const link = (i) =>
    h("button.link", { onclick: () => showTrade(i), title: "Show on the chart" }, i + 1);
  return [
    column("#", (i) => i, symbols ? (i) => i + 1 : link, true),
    symbols && column("Symbol", (i) => symbols[trades.symbol[i]], (text) => h("span.symbol", text), true),
    column("Side", (i) => Math.sign(trades.size[i]), sideOf, true),
    column("Return", of("return_pct"), change),
    column("Profit", of("profit"), profitOf),
    column("Entry", of("entry_bar"), timeOf, true),
    column("Exit", of("exit_bar"), timeOf, true),
    column("Bars", (i) => trades.exit_bar[i] - trades.entry_bar[i], format.count),
    column("Size", (i) => Math.abs(trades.size[i]), format.exact),
    column("Entry price", of("entry_price"), format.price),
    column("Exit price", of("exit_price"), format.price),
    column("Commission", of("commission"), format.decimal),
  ].filter(Boolean);
}

// A column with a `key` can be sorted by. Rows that are alike keep their order.
function sortedTable(columns, rows, sorted, direction) {
  const body = h("div");
  const pages = pager(rows.length, TRADES_A_PAGE, draw);
  let order;

  function sort() {
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
    order = [...rows].sort((a, b) => direction * compare(sorted.key(a), sorted.key(b)));
    pages.show(0);
  }

  function sortBy(column) {
    const isText = typeof column.key(rows[0]) === "string";
    [sorted, direction] = [column, column === sorted ? -direction : isText ? 1 : -1];
    sort();
    body.querySelector("[aria-sort] button").focus();
  }

  function draw(from, to) {
    const heads = columns.map((column) => ({
      ...column,
      name: column.key && h("button.link", { onclick: () => sortBy(column) }, column.name),
      sort: column !== sorted ? null : direction > 0 ? "ascending" : "descending",
    }));
    fill(body, table(heads, order.slice(from, to)));
  }

  sort();
  return { controls: pages.controls, body };
}

function tradesSection(series, showTrade, total) {
  const count = series.tradeCount;
  if (count === 0) return section("Trades", null, empty("The strategy made no trades."));
  const columns = tradeColumns(series, showTrade);
  const rows = Array.from({ length: count }, (_, i) => i);
  const { controls, body } = sortedTable(columns, rows, columns[0], 1);
  const meaning =
    series.symbols &&
    note(
      "Each is one holding, from its first purchase until none of it is left, at its mean prices.",
      total > count &&
        ` These are the last ${format.count(count)} of ${format.count(total)}; the export has all.`,
    );
  return section("Trades", controls, body, meaning);
}
