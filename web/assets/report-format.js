// Numbers and times for people. A missing value is a dash.

const DAY = 86400000;
const isNumber = Number.isFinite;
const numberFormats = new Map();

function numberText(value, options) {
  if (!isNumber(value)) return "–";
  if (Math.abs(value) >= 1e15) return value.toExponential(2);
  const key = JSON.stringify(options);
  if (!numberFormats.has(key)) numberFormats.set(key, new Intl.NumberFormat("en-US", options));
  return numberFormats.get(key).format(value).replace("-", "−");
}

const places = (count, signDisplay = "negative") => ({
  minimumFractionDigits: count,
  maximumFractionDigits: count,
  signDisplay,
});
const withUnit = (text, unit) => (text === "–" ? text : text + unit);

const zoneOffsets = new Map();

// Returns a function that gives how far `zone` is ahead of UTC at a time.
function offsetFinder(zone) {
  const parse = (text) => {
    const [, sign, hours = 0, minutes = 0] = text.match(/([+-])(\d\d):(\d\d)/) ?? [];
    return (sign === "-" ? -60000 : 60000) * (hours * 60 + Number(minutes));
  };
  if (/^[+-]/.test(zone)) return () => parse(zone);
  const writer = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  const exact = (time) => parse(writer.format(time));
  let [day, first, last] = [];
  return (time) => {
    if (day !== Math.floor(time / DAY)) {
      day = Math.floor(time / DAY);
      [first, last] = [exact(day * DAY), exact((day + 1) * DAY)];
    }
    return first === last ? first : exact(time);
  };
}

// Moves a time so that UTC's methods read the clock of `zone`, which may be absent.
function onClock(time, zone) {
  if (!zone || !isNumber(time)) return time;
  if (!zoneOffsets.has(zone)) zoneOffsets.set(zone, offsetFinder(zone));
  return time + zoneOffsets.get(zone)(time);
}

const format = {
  decimal: (value, count = 2) => numberText(value, places(count)),
  signed: (value, count = 2) => numberText(value, places(count, "exceptZero")),
  count: (value) => format.decimal(value, 0),
  percent: (value, count = 2) => withUnit(format.decimal(value, count), "%"),
  change: (value, count = 2) => withUnit(format.signed(value, count), "%"),
  days: (value) => withUnit(format.decimal(value, value < 10 ? 1 : 0), " days"),
  exact: (value) => numberText(value, { maximumSignificantDigits: 8 }),
  brief: (value) => numberText(value, { notation: "compact", maximumSignificantDigits: 4 }),
  axis: (value) =>
    Math.abs(value) < 1e7
      ? format.exact(value)
      : numberText(value, { notation: "compact", maximumSignificantDigits: 7 }),
  price: (value) =>
    Math.abs(value) >= 100
      ? format.decimal(value)
      : numberText(value, { minimumSignificantDigits: 4, maximumSignificantDigits: 6 }),
  // Rounded down, so that it neither shows as certain nor passes a threshold that it missed.
  probability: (value) =>
    isNumber(value) ? format.percent(Math.min(Math.floor(value * 1000), 999) / 10, 1) : "–",
  plural: (count, noun) => `${format.count(count)} ${noun}${count === 1 ? "" : "s"}`,
  words: (name) =>
    String(name)
      .replaceAll("_", " ")
      .replace(/^./, (first) => first.toUpperCase()),
  date: (iso, zone) =>
    iso ? new Date(onClock(Date.parse(iso), zone)).toISOString().slice(0, 10) : "–",
  time: (iso) => `${iso.slice(0, 16).replace("T", " ")} UTC`,
  range: ({ low, high }) => `${format.change(low, 1)} to ${format.change(high, 1)}`,
  span: ({ start, end, timezone }) =>
    `${format.date(start, timezone)} to ${format.date(end, timezone)}`,
  data: (spec) => String(spec).replace(/(^| \+ )\/(?:(?! \+ ).)*\/(?=.)/g, "$1"),
  value: (value) => (typeof value === "string" ? value : JSON.stringify(value)),
  values: (values) =>
    Object.entries(values ?? {})
      .map(([name, value]) => `${name} = ${format.value(value)}`)
      .join(", "),
};

// Returns a function that writes a time with no more parts than `times` need.
function timeFormat(times) {
  const allOn = (unit) => times.every((time) => time % unit === 0);
  const length = allOn(DAY) ? 10 : allOn(60000) ? 16 : 19;
  return (time) => new Date(time).toISOString().slice(0, length).replace("T", " ");
}
