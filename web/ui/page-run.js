// One run, from the queue to its verdict. The page follows the run's events, and redraws itself.

import { api } from "./api.js";
import { actionButton, problemPlace } from "./forms.js";
import {
  Viewport,
  backtestHeading,
  backtestsOf,
  fill,
  folded,
  goToBacktest,
  gradeOf,
  h,
  note,
} from "./report.js";
import { keepingFocus, reload, setQuery, setTitle } from "./router.js";
import { actionsFor } from "./run-actions.js";
import { ForwardPanel } from "./run-forward.js";
import { runHeading } from "./run-heading.js";
import { Journal } from "./run-journal.js";
import { resultCards } from "./run-result.js";
import { decisionDock, reviewNotice, strategyCards } from "./run-review.js";
import { currentStage, describeStage, stageTracker } from "./run-stages.js";
import { isActive, standingOf } from "./run-standing.js";
import { stoppedCard } from "./run-stopped.js";
import { RunStream } from "./run-stream.js";
import { announce, failure, warningNotices } from "./states.js";
import { titleOf } from "./words.js";

const CHART_POINTS = 10000;

// What the page's layout depends on. A run changes more often than this does.
const shapeOf = (run) =>
  JSON.stringify(
    isActive(run)
      ? [run.status, run.title]
      : [run.status, run.code_sha256, backtestsOf(run).length, run.error],
  );

class RunPage {
  element = h("div.stack");
  tracker = h("div");
  doing = h("h2");
  journal = new Journal();

  constructor({ id, account, number, schedule, signal }) {
    Object.assign(this, { path: `/runs/${id}`, account, number, signal });
    this.stream = new RunStream(id, signal, (event) => this.take(event));
    this.forward = new ForwardPanel(this, schedule);
  }

  get(part, query) {
    return api.get(this.path + part, { query, signal: this.signal });
  }

  follow() {
    this.stream.follow().catch((error) => this.fail(error));
  }

  fail(error) {
    if (this.signal.aborted || this.isDeleting) return;
    this.shape = null;
    keepingFocus(() => fill(this.element, failure(error, reload)));
  }

  take(event) {
    if (event.type === "run") this.show(event.run).catch((error) => this.fail(error));
    else if (event.type === "stage") this.showStage((this.stage = event.stage));
    else if (event.type !== "end") this.journal.add(event);
    else if (event.status === "deleted") this.fail({ code: "not_found" });
  }

  // The run was given more to do, and what comes of that is the result to show.
  async changed(run) {
    if (this.signal.aborted) return;
    [this.number, this.shape] = [null, null];
    setQuery({});
    this.follow();
    await this.show(run);
    scrollTo(0, 0);
  }

  async refresh() {
    await this.show(await this.get(""));
  }

  async deleting(work) {
    this.isDeleting = true;
    await work().catch((error) => {
      this.isDeleting = false;
      throw error;
    });
  }

  choose({ number }) {
    [this.number, this.shape] = [number, null];
    setQuery({ result: number, schedule: this.forward.id });
    // A schedule may have made results since the run was read.
    return this.refresh().catch((error) => this.fail(error));
  }

  async showResult(number) {
    await this.choose({ number });
    goToBacktest();
  }

  noteSchedule(schedule) {
    setQuery({ result: this.number, schedule });
  }

  async load(run) {
    if (isActive(run)) return { run, review: null };
    const result =
      run.results?.find(({ number }) => number === this.number) ?? backtestsOf(run).at(-1);
    const [review, sweeps, curve] = await Promise.all([
      run.findings ? this.get("/review") : null,
      result && this.get("/sweeps"),
      // The figures are worth showing even if their chart cannot be read.
      result &&
        this.get("/equity", { result: result.number, points: CHART_POINTS }).catch(
          (error) => error,
        ),
      this.forward.load(run, result),
    ]);
    return { run, review, result, curve, sweeps: sweeps?.sweeps };
  }

  async show(run) {
    this.run = run;
    const shape = shapeOf(run);
    if (shape === this.shape || this.isDeleting) return;
    this.shape = shape;
    const loading = (this.loading = this.load(run));
    const view = { ...(await loading), account: this.account };
    if (loading !== this.loading || this.signal.aborted) return;
    view.actions = actionsFor(view, this);
    this.shown = run;
    this.showStage();
    keepingFocus(() => fill(this.element, runHeading(view), this.body(view)));
    if (this.element.isConnected) Viewport.dropDetached();
    const [standing] = standingOf({ ...run, grade: view.result && gradeOf(view.result) });
    setTitle(`${standing} · ${titleOf(run)}`);
    announce(`${standing}.`);
  }

  showStage() {
    const run = this.shown;
    if (!run || run.status === "done") return;
    const stage = currentStage(run, this.stage);
    fill(this.tracker, stageTracker(run, stage));
    fill(this.doing, run.status === "queued" ? "Waiting for its turn" : describeStage(stage));
    if (run.status === "running") announce(`${describeStage(stage)}.`);
  }

  body(view) {
    const { run, review, result } = view;
    if (isActive(run)) return [this.tracker, this.liveCard(view)];
    const isAwaited = run.status === "awaiting_approval";
    const isDeclined = run.status === "rejected" && review?.verdict === "pass";
    const choose = (other) => this.choose(other);
    return [
      run.status !== "done" && this.tracker,
      isAwaited && reviewNotice(view),
      !isAwaited && run.status !== "done" && stoppedCard(view),
      run.schedules && this.forward.element,
      run.schedules && result && !isAwaited && backtestHeading(run, result, choose),
      result && !isAwaited ? resultCards(view, choose) : warningNotices(run.warnings),
      strategyCards(run, review, isAwaited),
      h(
        "div.card.log",
        folded(run.model ? "Log, with the model's reasoning" : "Log", this.journal.element),
      ),
      (isAwaited || isDeclined) && decisionDock(view),
    ];
  }

  liveCard({ run, actions }) {
    const problems = problemPlace();
    const hint =
      run.status === "queued"
        ? "It starts when a worker is free, and you have room for another run at once."
        : "You can leave this page. The run goes on, and stays in your list.";
    this.journal.scrollToEnd();
    return h(
      "section.card.stack.working",
      h(
        "div.card-head",
        h("div", this.doing, note(hint)),
        actionButton("Cancel the run", problems, actions.cancel),
      ),
      problems,
      this.journal.element,
    );
  }
}

export async function runPage({ params: [id], query, signal }) {
  const [run, account] = await Promise.all([
    api.get(`/runs/${id}`, { signal }),
    api.get("/account", { signal }),
  ]);
  const [number, schedule] = [Number(query.get("result")), query.get("schedule")];
  const page = new RunPage({ id, account, number, schedule, signal });
  await page.show(run);
  page.follow();
  return page.element;
}
