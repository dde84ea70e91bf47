// What a run has done so far, with the model's words as they arrive.

import { format, h } from "./report.js";

const LABELS = {
  ingest: "Source",
  research: "Rules",
  generate: "Code",
  verify: "Safety",
  approve: "Review",
  execute: "Backtest",
  check: "Checks",
};
const VOICES = { reasoning: "The model's reasoning", answer: "The model's answer" };
const NEAR_END_PIXELS = 40;

export class Journal {
  // It is no live region: reading out every word would drown the stages, which are announced.
  element = h("div.journal", { tabindex: 0, role: "group", "aria-label": "The run's log" });
  isFollowing = true;

  constructor() {
    this.element.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight } = this.element;
      const isNearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
      // More text can arrive between a scroll and its event, so only going up stops the following.
      this.isFollowing = isNearEnd || (this.isFollowing && scrollTop >= this.lastTop);
      this.lastTop = scrollTop;
    });
  }

  add(event) {
    if (event.type in VOICES) this.addWords(event);
    else this.addLine(event);
    this.scrollToEnd();
  }

  addLine({ type, label, text, time }) {
    this.progress?.remove();
    const line = h(
      "p.entry",
      h("time", { datetime: time }, new Date(time).toLocaleTimeString("en-GB")),
      h("b", LABELS[label] ?? format.words(label)),
      h("span", [text]),
    );
    this.element.append(line);
    this.progress = type === "progress" ? line : null;
    if (type === "step") this.voice = null;
  }

  addWords({ type, label, text }) {
    if (this.voice?.type !== type || this.voice.label !== label) {
      this.voice = { type, label, text: new Text() };
      const words = h(`div.voice.${type}`, h("h3", VOICES[type]), h("p", this.voice.text));
      this.element.insertBefore(words, this.progress ?? null);
    }
    this.voice.text.appendData(text);
  }

  // Once a frame, since a replayed history is thousands of events.
  scrollToEnd() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.isFollowing) this.element.scrollTop = this.element.scrollHeight;
      this.lastTop = this.element.scrollTop;
    });
  }
}
