// The runs that are ticked in the list, on any of its pages, and what can be done with them.

import { api } from "./api.js";
import { confirmDeletion } from "./dialog.js";
import { plainButton } from "./forms.js";
import { MOST_COMPARED, compareUrl } from "./page-compare.js";
import { fill, format, h } from "./report.js";
import { toast } from "./states.js";

export class Selection extends Map {
  element = h("div.dock", { role: "region", "aria-label": "Selected runs", hidden: true });

  // `onChange` is called when the list has to be read again.
  constructor(onChange) {
    super();
    this.onChange = onChange;
  }

  mark(run, isOn) {
    if (isOn) this.set(run.run, run);
    else this.delete(run.run);
    this.draw();
  }

  draw() {
    const tested = [...this.values()].filter(({ result }) => result);
    const canCompare = tested.length >= 2 && tested.length <= MOST_COMPARED;
    const href = compareUrl(tested.map(({ run, result }) => `${run}.${result.number}`));
    this.element.hidden = this.size === 0;
    fill(
      this.element,
      h(
        "p",
        h("b", `${this.size} selected `),
        !canCompare &&
          h("span.note", `To compare, select 2 to ${MOST_COMPARED} that have results.`),
      ),
      h(
        "div.controls",
        plainButton("Clear", () => this.finish(), ".quiet"),
        plainButton("Delete", () => this.deleteRuns()),
        canCompare && h("a.button.primary", { href }, `Compare ${tested.length}`),
      ),
    );
  }

  finish() {
    this.clear();
    this.draw();
    this.onChange();
  }

  async deleteRuns() {
    const runs = format.plural(this.size, "run");
    const isDone = await confirmDeletion({
      title: `Delete ${runs}?`,
      about: "The source, the code and the results go for good. What is running is stopped first.",
      submit: async () => {
        for (const id of this.keys()) {
          await api.delete(`/runs/${id}`).catch((error) => {
            if (error.code !== "not_found") throw error;
          });
          this.delete(id);
        }
      },
    });
    if (isDone) toast(`Deleted ${runs}.`);
    this.draw();
    this.onChange();
  }
}
