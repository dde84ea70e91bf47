// The return of each calendar month and year.

// Returns [{year, months, total, held}], in percent. A month without bars has no return.
function monthlyReturns({ time, equity, held, count }) {
  const between = (values, from, to) => {
    const [start, end] = [findTime(time, from), findTime(time, to)];
    return start === end ? NaN : (values[end - 1] / values[Math.max(start - 1, 0)] - 1) * 100;
  };
  const [first, last] = [0, count - 1].map((bar) => new Date(time[bar]).getUTCFullYear());
  return Array.from({ length: last - first + 1 }, (_, i) => first + i).map((year) => ({
    year,
    months: MONTHS.map((_, month) =>
      between(equity, Date.UTC(year, month), Date.UTC(year, month + 1)),
    ),
    total: between(equity, Date.UTC(year, 0), Date.UTC(year + 1, 0)),
    held: between(held, Date.UTC(year, 0), Date.UTC(year + 1, 0)),
  }));
}

// One wild value should not pale all the others.
function heatScale(values) {
  const sizes = values
    .filter(isNumber)
    .map(Math.abs)
    .sort((a, b) => a - b);
  return sizes[Math.floor(sizes.length * 0.95)];
}

function monthsSection(series) {
  const years = monthlyReturns(series);
  const scale = heatScale(years.flatMap(({ months }) => months));
  const rows = years.map(({ year, months, total, held }) =>
    h(
      "tr",
      h("th", { scope: "row" }, year),
      months.map((value) => heatCell(value, scale, isNumber(value) && format.signed(value, 1))),
      h("td.total", gain(total, format.signed(total, 1))),
      h("td.soft", format.signed(held, 1)),
    ),
  );
  const head = h(
    "tr",
    h("td"),
    [...MONTHS, "Year", series.symbols ? "Benchmark" : "Buy & hold"].map((name) => h("th", name)),
  );
  const grid = h("table.heat.months", h("thead", head), h("tbody", rows));
  return section("Monthly returns", note("In percent"), h("div.scroll", grid));
}
