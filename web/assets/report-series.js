// A result's columns: unpacked, derived, and merged to what a chart can show.

// The other side is web/packed_column.c. Steps pass 32 bits, so there are no shifts.
function unpack({ count, decimals, steps }) {
  const bytes = atob(steps);
  const values = new Float64Array(count);
  const scale = 10 ** Math.abs(decimals);
  for (let i = 0, at = 0, level = 0; i < count; i++) {
    let code = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = bytes.charCodeAt(at++);
      code += (byte & 127) * weight;
    }
    level += code % 2 ? (code - 1) / 2 : -code / 2;
    values[i] = code === 0 ? NaN : decimals < 0 ? level * scale : level / scale;
  }
  return values;
}

const unpackAll = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, unpack(column)]));

// Holding starts when the indicators have warmed up. Without dividends, it follows the close.
function equityOfHolding({ close, holding = close, equity }, result) {
  const first = result.warmup_bars;
  return holding.map((_, i) => (equity[0] * holding[Math.max(i, first)]) / holding[first]);
}

function drawdownOf(equity) {
  let peak = -Infinity;
  return equity.map((value) => (value / (peak = Math.max(peak, value)) - 1) * 100);
}

function loadSeries(packed, result) {
  const bars = unpackAll(packed.bars);
  bars.time = bars.time.map((time) => onClock(time, result.timezone));
  const trades = unpackAll(packed.trades);
  return {
    ...bars,
    count: bars.time.length,
    formatTime: timeFormat(bars.time),
    held: equityOfHolding(bars, result),
    benchmark: benchmarkOf(result),
    symbols: result.portfolio && result.instruments.map(({ symbol }) => symbol),
    trades,
    tradeCount: trades.size.length,
    indicators: packed.indicators.map((column, i) => ({
      ...result.indicators[i],
      values: unpack(column),
    })),
  };
}

// The first index whose time is `time` or later.
function findTime(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Each makes one value of those from `start` up to `end`, passing over gaps.
const MERGE = {
  first: (values, start) => values[start],
  last(values, start, end) {
    while (--end > start && Number.isNaN(values[end]));
    return values[end];
  },
  lowest(values, start, end) {
    let found = NaN;
    for (let i = start; i < end; i++) if (values[i] < found || found !== found) found = values[i];
    return found;
  },
  highest(values, start, end) {
    let found = NaN;
    for (let i = start; i < end; i++) if (values[i] > found || found !== found) found = values[i];
    return found;
  },
  sum(values, start, end) {
    let sum = 0;
    for (let i = start; i < end; i++) sum += values[i] || 0;
    return sum;
  },
};
