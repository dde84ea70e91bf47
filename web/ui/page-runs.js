// All runs: filtered, sorted and paged by the server.

import { api } from "./api.js";
import { choice, field, plainButton, textInput } from "./forms.js";
import { icon } from "./icons.js";
import { fill, format, h } from "./report.js";
import { keepingFocus, remember, remembered, setQuery } from "./router.js";
import { Selection } from "./run-selection.js";
import { STATUSES, isActive } from "./run-standing.js";
import { runTable } from "./run-table.js";
import { announce, blank, failure, pageHeading, showStale } from "./states.js";
import { afterTyping, pause } from "./timing.js";

const RUNS_A_PAGE = 20;
const REFRESH_SECONDS = 3;
const SORTS = {
  newest: "Newest",
  oldest: "Oldest",
  return: "Return",
  excess: "Return over buy and hold",
  cagr: "Return a year",
  sharpe: "Sharpe ratio",
  sortino: "Sortino ratio",
  drawdown: "Least drawdown",
  win_rate: "Win rate",
  trades: "Most trades",
};
const VERDICTS = {
  "": "Any",
  worth_watching: "Worth watching",
  no_evidence: "No evidence",
  invalid: "Invalid",
};

const mayChange = (run) => isActive(run) || run.status === "awaiting_approval";

const newRunLink = () => h("a.button.primary", { href: "/" }, icon("plus"), "New backtest");

function filterControls(query) {
  const search = (name, placeholder) =>
    textInput(name, { type: "search", placeholder, maxlength: 200, value: query.get(name) });
  const statuses = Object.entries(STATUSES).map(([status, [words]]) => [status, words]);
  return {
    Search: search("text", "Title, class or ID"),
    Data: search("data", "Any"),
    Status: choice("status", { "": "Any", ...Object.fromEntries(statuses) }, query.get("status")),
    Verdict: choice("verdict", VERDICTS, query.get("verdict")),
    "Sort by": choice("sort", SORTS, query.get("sort")),
  };
}

class RunList {
  element = h("div.card.flush");
  // The cursor of each page up to the one that is shown.
  cursors = remembered().cursors ?? [null];

  constructor(query, signal) {
    const controls = filterControls(query);
    this.selection = new Selection(() => this.load(), signal);
    // Data's “Runs” names one set, where typing matches any part of a name.
    this.on = query.get("on");
    controls.Data.value ||= this.on ?? "";
    Object.assign(this, { signal, controls: Object.values(controls), sort: controls["Sort by"] });
    const search = afterTyping(() => this.filter(), signal);
    this.filters = h(
      "div.filters",
      {
        role: "search",
        oninput: ({ target }) =>
          target.type === "search" ? search() : this.filter({ isOnlySorted: target === this.sort }),
      },
      Object.entries(controls).map(([label, control]) => field(label, control)),
    );
  }

  get query() {
    const query = Object.fromEntries(this.controls.map(({ name, value }) => [name, value.trim()]));
    return query.data === this.on ? { ...query, data: null, on: this.on } : query;
  }

  // What a filter hides must not stay selected. Another order hides nothing.
  filter({ isOnlySorted } = {}) {
    if (!isOnlySorted) this.selection.clear();
    this.selection.draw();
    setQuery({ ...this.query, sort: this.sort.selectedIndex > 0 && this.sort.value });
    this.cursors = [null];
    return this.load();
  }

  async turn(cursors) {
    this.cursors = cursors;
    await this.load();
    scrollTo(0, 0);
  }

  // Answers may come out of order, and only the last question's counts.
  async fetch() {
    const query = { ...this.query, limit: RUNS_A_PAGE, cursor: this.cursors.at(-1) };
    const asked = (this.asked = api.get("/runs", { query, signal: this.signal }));
    const page = await asked;
    return asked === this.asked ? page : null;
  }

  async load() {
    try {
      const page = await this.fetch();
      if (!page) return;
      if (!page.runs.length && this.cursors.length > 1) return this.turn(this.cursors.slice(0, -1));
      this.draw(page);
      announce(`${format.plural(page.runs.length, "run")} on page ${this.cursors.length}.`);
    } catch (error) {
      this.page = null;
      if (!this.signal.aborted)
        fill(
          this.element,
          failure(error, () => this.load(), "h2"),
        );
    }
  }

  async keepFresh() {
    for (; !this.signal.aborted; await pause(REFRESH_SECONDS, this.signal)) {
      if (document.hidden || !this.page?.runs.some(mayChange)) continue;
      try {
        const page = await this.fetch();
        if (page && JSON.stringify(page) !== JSON.stringify(this.page)) this.draw(page);
        showStale();
      } catch (error) {
        if (error.code === "unauthenticated") return fill(this.element, failure(error, null, "h2"));
        if (!this.signal.aborted) showStale(error);
      }
    }
  }

  draw(page) {
    this.page = page;
    remember({ cursors: this.cursors });
    this.selection.follow(page.runs);
    const onSort = (key) => ((this.sort.value = key), this.filter({ isOnlySorted: true }));
    const options = { selection: this.selection, sort: this.sort.value, onSort };
    const isFiltered = this.controls.some((control) => control !== this.sort && control.value);
    this.filters.hidden = !page.runs.length && !isFiltered;
    keepingFocus(() =>
      fill(
        this.element,
        page.runs.length ? [runTable(page.runs, options), this.pager()] : this.nothing(isFiltered),
      ),
    );
  }

  pager() {
    const { cursors, page } = this;
    const button = (id, text, disabled, target) =>
      h("button.button", { id, disabled, onclick: () => this.turn(target) }, text);
    return (
      (cursors.length > 1 || page.next) &&
      h(
        "div.pager",
        button("previous", "Previous", cursors.length === 1, cursors.slice(0, -1)),
        h("span.note", `Page ${cursors.length}`),
        button("next", "Next", !page.next, [...cursors, page.next]),
      )
    );
  }

  nothing(isFiltered) {
    const clear = () => {
      for (const control of this.controls) if (control !== this.sort) control.value = "";
      this.controls[0].focus();
      this.filter();
    };
    return isFiltered
      ? blank(
          {
            picture: "search",
            title: "No run matches",
            text: "Try fewer words, or fewer filters.",
          },
          plainButton("Clear the filters", clear),
        )
      : blank(
          {
            picture: "list",
            title: "No runs yet",
            text: "Test a paper, a video, an idea or a script, and it will be listed here.",
          },
          newRunLink(),
        );
  }
}

export async function runsPage({ query, signal }) {
  const list = new RunList(query, signal);
  const page = await list.fetch();
  // The page that was left may have been emptied since.
  if (page.runs.length || list.cursors.length === 1) list.draw(page);
  else await list.turn([null]);
  list.keepFresh();
  return [
    pageHeading("Runs", "Each with its latest result. Select some to compare them.", newRunLink()),
    list.filters,
    list.element,
    list.selection.element,
  ];
}
