// A forward record's position, pending orders, trades and signals.

function describePosition({ side, size, is_portfolio: isPortfolio, trade_count: count }) {
  if (side === "flat") return "Flat";
  return isPortfolio
    ? `${format.plural(count, "holding")}, ${format.percent(size * 100, 0)} net`
    : `${format.words(side)} ${format.exact(Math.abs(size))}`;
}

const SYMBOL = { name: "Symbol", left: true, cell: ({ symbol }) => h("span.symbol", symbol) };

const tradeOpening = (when) => [
  { name: "Side", left: true, cell: ({ size }) => sideOf(size) },
  { name: "Entry", left: true, cell: (trade) => when(trade.entry_time) },
  { name: "Size", cell: ({ size }) => format.exact(Math.abs(size)) },
  { name: "Entry price", cell: (trade) => format.price(trade.entry_price) },
];

function positionPart({ position, end }, when) {
  const { trades, trade_count: count, profit, price } = position;
  const level = (name, key) =>
    trades.some((trade) => isNumber(trade[key])) && {
      name,
      cell: (trade) => format.price(trade[key]),
    };
  const [side, entry, size, entryPrice] = tradeOpening(when);
  const holdings = [
    SYMBOL,
    { name: "Weight", cell: ({ weight }) => format.percent(weight * 100, 1) },
    entry,
    { name: "Price", cell: (trade) => format.price(trade.price) },
    { name: "Profit", cell: (trade) => profitOf(trade.profit) },
  ];
  const columns = position.is_portfolio ? holdings : [
    count > 1 && side,
    entry,
    count > 1 && size,
    entryPrice,
    level("Stop-loss", "sl"),
    level("Take-profit", "tp"),
    count > 1 && { name: "Profit", cell: (trade) => profitOf(trade.profit) },
  ];
  const paging = { size: position.is_portfolio ? 10 : 6, total: count };
  const state = h(
    "p",
    h("strong", describePosition(position)),
    count > 0 && [h("span.soft", " · open profit "), profitOf(profit)],
  );
  return h(
    "div.test.position",
    h("h3", "Position"),
    count > 0 ? pagedPart(state, columns.filter(Boolean), trades, paging) : state,
    note(
      `At the close of ${when(end)}`,
      position.is_portfolio ? "." : `, which was ${format.price(price)}.`,
    ),
  );
}

function ordersPart({ pending_orders: orders, pending_order_count: count }) {
  const state = h("strong", count > 0 ? format.plural(count, "order") : "None");
  const columns = [{ name: "Order", left: true, cell: ({ summary }) => wrapping(summary) }];
  return h(
    "div.test.orders",
    h("h3", "Pending orders"),
    count > 0 ? pagedPart(state, columns, orders, { total: count }) : state,
    note("As of the same close. rbi sends no order to a broker."),
  );
}

function forwardTradesPart({ trades, metrics, since }, when) {
  const title = h("h3", "Trades closed since approval");
  if (trades.length === 0) return h("div.stack.tight", title, note("None yet."));
  const [side, entry, size, entryPrice] = tradeOpening(when);
  const isCarried = (trade) => trade.entry_time <= since;
  const columns = [
    ...("symbol" in trades[0] ? [SYMBOL] : []),
    side,
    { name: "Return", cell: (trade) => change(trade.return_pct) },
    { name: "Profit", cell: (trade) => profitOf(trade.profit) },
    { ...entry, cell: (trade) => [entry.cell(trade), isCarried(trade) && " *"] },
    { name: "Exit", left: true, cell: (trade) => when(trade.exit_time) },
    size,
    entryPrice,
    { name: "Exit price", cell: (trade) => format.price(trade.exit_price) },
  ];
  return h(
    "div.stack.tight.closed",
    pagedPart(title, columns, [...trades].reverse(), { total: metrics.trades }),
    trades.some(isCarried) &&
      note("* Opened in the backtest. The forward return counts only its move since then."),
  );
}

function signalsPart({ signals, signal_count: count, position }, when) {
  if (signals.length === 0) return null;
  const columns = [
    { name: "Bar", left: true, cell: ({ time }) => when(time) },
    ...(position.is_portfolio ? [] : [{ name: "Close", cell: ({ price }) => format.price(price) }]),
    { name: "Orders", left: true, cell: ({ summary }) => wrapping(summary) },
  ];
  const title = `${format.plural(count, "signal")}, the latest on ${when(signals.at(-1).time)}`;
  const weights = Object.entries(signals.at(-1).weights ?? {}).sort((a, b) => b[1] - a[1]);
  const weightColumns = [
    { ...SYMBOL, cell: ([symbol]) => SYMBOL.cell({ symbol }) },
    { name: "Weight", cell: ([, weight]) => format.percent(weight * 100) },
  ];
  const list = pagedPart(null, columns, [...signals].reverse(), { total: count });
  const latest =
    weights.length > 0 &&
    pagedPart(h("h3", "The latest weights"), weightColumns, weights, { size: 10 });
  const element = folded(title, latest ? h("div.pair", list, latest) : list);
  element.className = "signals";
  return element;
}
