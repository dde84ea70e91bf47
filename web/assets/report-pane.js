// One dygraphs chart in a viewport. Its x is the bar's number, so closed markets leave no gaps.
// The library writes its labels as HTML, so it is given numbers and dates only, never a name.

const AXIS_PIXELS = 68;
const TICK_MINUTES = [1 / 60, 1 / 4, 1, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10080, 20160];
const TICK_MONTHS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 2400];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

// Its legend has inline styles, which the page's policy refuses. The readout does that job.
Dygraph.PLUGINS = Dygraph.PLUGINS.filter((plugin) => plugin !== Dygraph.Plugins.Legend);

// Round times from `first` to `last`, about `gap` milliseconds apart or more, as [time, step].
// The step is NaN for whole months.
function roundTimes(first, last, gap) {
  const found = [];
  const step = TICK_MINUTES.find((minutes) => minutes * 60000 >= gap) * 60000;
  const months = TICK_MONTHS.find((count) => count * 30.5 * DAY >= gap) ?? TICK_MONTHS.at(-1);
  const start = new Date(first);
  const month = start.getUTCFullYear() * 12 + start.getUTCMonth();
  for (let i = 0; ; i++) {
    const time = step
      ? (Math.ceil(first / step) + i) * step
      : Date.UTC(2000, (Math.ceil(month / months) + i) * months - 24000);
    if (time > last) return found;
    if (time >= first) found.push([time, step]);
  }
}

function tickLabel(time, step) {
  const date = new Date(time);
  const month = MONTHS[date.getUTCMonth()];
  if (!step) return date.getUTCMonth() ? month : String(date.getUTCFullYear());
  if (step < DAY && time % DAY) return date.toISOString().slice(11, step < 60000 ? 19 : 16);
  return `${date.getUTCDate()} ${month}`;
}

function timeTicks({ series: { time, count }, from, to, width }) {
  const [first, last] = [time[Math.floor(from)], time[Math.min(Math.ceil(to), count) - 1]];
  const ticks = [];
  for (const [round, step] of roundTimes(first, last, ((last - first) * 80) / width)) {
    const bar = findTime(time, round);
    const pixelsFrom = (other) => ((bar + 0.5 - other) / (to - from)) * width;
    if (pixelsFrom(ticks.at(-1)?.v ?? -Infinity) >= 52 && pixelsFrom(to) < -22)
      ticks.push({ v: bar + 0.5, label: tickLabel(step ? time[bar] : round, step) });
  }
  return ticks;
}

// Tints a series' `stretch` of bars, {from, to, label, colour}, and rules off its ends.
function plotStretch(context, area, graph, stretch, isLabelled) {
  const ends = [stretch.from, stretch.to].map((bar) => graph.toDomXCoord(bar));
  const [left, right] = [Math.max(ends[0], area.x), Math.min(ends[1], area.x + area.w)];
  if (left >= right) return;
  context.save();
  Object.assign(context, { fillStyle: colour(stretch.colour), globalAlpha: 0.08 });
  context.fillRect(left, area.y, right - left, area.h);
  context.globalAlpha = 1;
  for (const x of ends)
    if (x > area.x + 1 && x < area.x + area.w - 1) context.fillRect(x, area.y, 1, area.h);
  context.font = `600 11px ${getComputedStyle(document.body).fontFamily}`;
  // A narrow stretch at the right edge has its label before it.
  const isBefore = left + context.measureText(stretch.label).width + 12 > area.x + area.w;
  const [text, x] = isBefore ? [`${stretch.label} →`, left - 6] : [stretch.label, left + 6];
  context.textAlign = isBefore ? "right" : "left";
  if (isLabelled) context.fillText(text, x, area.y + 13);
  context.restore();
}

class Pane {
  // Each of `layers` is {values, name, colour, merge, fill, dots, dashes, isArea, isBlock, plotter, format,
  // describe, hidden, overlay}.
  // Those with a name are in the readout, merged by `read` if it is given.
  constructor(viewport, { layers, tall, hasTimes, axis = format.axis, floor, ceiling, lead }) {
    Object.assign(this, { viewport, layers, hasTimes, axis, floor, ceiling, lead, isLog: false });
    this.readout = h("div.readout");
    this.plot = h("div.plot");
    this.hair = h("div.hair");
    this.element = h(tall ? "div.pane.tall" : "div.pane.low", this.plot, this.hair);
  }

  merged(layer, { start, end }) {
    return layer.hidden ? NaN : (layer.merge ?? MERGE.last)(layer.values, start, end);
  }

  valueRange(rows) {
    const extent = (keep) => {
      const values = rows.flatMap((row) => row.slice(1).filter(keep));
      return [MERGE.lowest, MERGE.highest].map((end) => end(values, 0, values.length));
    };
    // An overlay that strays far from the prices would flatten the candles.
    const [bottom, top] = extent((_, i) => !this.layers[i].overlay);
    const [low, high] = extent((value) => value >= 2 * bottom - top && value <= 2 * top - bottom);
    if (!isNumber(low)) return this.isLog ? [1, 10] : [0, 1];
    if (this.isLog) {
      const margin = Math.max((high / low) ** 0.06, 1.0001);
      return [low / margin, high * margin];
    }
    const margin = (high - low) * 0.08 || Math.abs(high) * 0.01 || 1;
    return [this.floor ?? low - margin, this.ceiling ?? high + margin];
  }

  seriesOptions() {
    const options = this.layers.map((layer) => ({
      color: colour(layer.colour ?? "soft"),
      strokeWidth: layer.dots ? 0 : (layer.width ?? 1.3),
      drawPoints: Boolean(layer.dots),
      pointSize: layer.dots ? 2.5 : 1,
      strokePattern: layer.dashes ?? null,
      fillGraph: Boolean(layer.fill),
      ...(layer.plotter && { plotter: layer.plotter }),
    }));
    return Object.fromEntries(options.map((option, i) => [`s${i}`, option]));
  }

  draw() {
    const { buckets, from, to } = this.viewport;
    const drawable = (value) => (this.isLog && value <= 0 ? NaN : value);
    const rows = buckets.map((bucket) => [
      (bucket.start + bucket.end) / 2,
      ...this.layers.map((layer) => drawable(this.merged(layer, bucket))),
    ]);
    const options = {
      dateWindow: [from, to],
      valueRange: this.valueRange(rows),
      logscale: this.isLog,
      series: this.seriesOptions(),
      gridLineColor: colour("line"),
      axisLineColor: colour("line"),
    };
    if (!this.graph)
      this.graph = new Dygraph(this.plot, rows, { ...this.fixedOptions(), ...options });
    else this.graph.updateOptions({ file: rows, ...options });
  }

  fixedOptions() {
    const { series, panes } = this.viewport;
    return {
      underlayCallback: (context, area, graph) =>
        series.stretch && plotStretch(context, area, graph, series.stretch, this === panes[0]),
      labels: ["bar", ...this.layers.map((_, i) => `s${i}`)],
      interactionModel: {},
      fillAlpha: 0.16,
      gridLineWidth: 0.6,
      rightGap: 0,
      axes: {
        x: {
          drawAxis: Boolean(this.hasTimes),
          axisLabelWidth: 48,
          ticker: () => timeTicks(this.viewport),
        },
        y: {
          axisLabelWidth: AXIS_PIXELS - 6,
          ticker: (...scale) => Dygraph.numericTicks(...scale).filter(({ label }) => label),
          pixelsPerLabel: Math.max(this.element.clientHeight / 9, 18),
          axisLabelFormatter: (value) => this.axis(Math.abs(value) < 1e-14 ? 0 : value),
        },
      },
    };
  }

  reading(layer, bucket) {
    const value = this.merged({ ...layer, merge: layer.read ?? layer.merge }, bucket);
    return layer.describe?.(bucket) ?? (layer.format ?? format.price)(value);
  }

  point(bucket, isHovered) {
    this.hair.hidden = !isHovered;
    this.hair.style.left = `${this.graph.toDomXCoord((bucket.start + bucket.end) / 2)}px`;
    const entries = this.layers
      .filter((layer) => layer.name && !layer.hidden)
      .map((layer) =>
        h(
          "span",
          layer.colour &&
            h(layer.isArea ? "i.area" : layer.isBlock ? "i.block" : "i", {
              style: { background: `var(--${layer.colour})` },
            }),
          h("span.soft", layer.name, " "),
          this.reading(layer, bucket),
        ),
      );
    fill(this.readout, this.lead?.(bucket), entries);
  }
}

function logToggle(pane) {
  return toggle("Log", pane.isLog, (isOn) => {
    pane.isLog = isOn;
    pane.viewport.redraw();
  });
}
