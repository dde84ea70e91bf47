// The trades, sorted by any column, a page at a time.

const TRADES_A_PAGE = 12;

const sideOf = (size) => (size > 0 ? "Long" : "Short");
const profitOf = (value) => gain(value, format.signed(value));

// Each has `key`, which gives the number that it sorts by.
function tradeColumns({ trades, time, formatTime }, showTrade) {
  const of = (name) => (i) => trades[name][i];
  const column = (name, key, show, left) => ({ name, key, left, cell: (i) => show(key(i)) });
  const timeOf = (bar) => formatTime(time[bar]);
  const link = (i) =>
    h("button.link", { onclick: () => showTrade(i), title: "Show on the chart" }, i + 1);
  return [
    column("#", (i) => i, link, true),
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
  ];
}

function tradesSection(series, showTrade) {
  const count = series.tradeCount;
  if (count === 0) return section("Trades", null, empty("The strategy made no trades."));
  const columns = tradeColumns(series, showTrade);
  const order = Array.from({ length: count }, (_, i) => i);
  const body = h("div");
  const pages = pager(count, TRADES_A_PAGE, draw);
  let [sorted, direction] = [columns[0], 1];

  function sortBy(column) {
    [sorted, direction] = [column, column === sorted ? -direction : -1];
    order.sort((a, b) => direction * (column.key(a) - column.key(b)) || a - b);
    pages.show(0);
    body.querySelector("[aria-sort] button").focus();
  }

  function draw(from, to) {
    const heads = columns.map((column) => ({
      ...column,
      name: h("button.link", { onclick: () => sortBy(column) }, column.name),
      sort: column !== sorted ? null : direction > 0 ? "ascending" : "descending",
    }));
    fill(body, table(heads, order.slice(from, to)));
  }

  pages.show(0);
  return section("Trades", pages.controls, body);
}
