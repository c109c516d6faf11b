// The numbers of the current step, the update rule and the verdict, all worded by Python.

import { element } from "./dom.js";

/** @import {Motion, OnInput, Part} from "./payload.js" */

export class Readout {
  element = element("section", { class: "sw-readout", "aria-label": "Readout" });
  #sentence = element("span", { role: "status", "data-testid": "verdict" });
  #action = element("button", { type: "button" });
  #headline = element("div", { class: "sw-headline" });
  #verdict = element("div", { class: "sw-verdict" }, this.#sentence, this.#action);
  outcome = element("div", { class: "sw-outcome" }, this.#headline, this.#verdict);
  /** @type {[Text, Float64Array | string[]][]} */
  #slots = [];

  /** @param {OnInput} [onInput] */
  constructor(onInput) {
    this.onInput = onInput;
  }

  /** @param {Motion} motion */
  show({ readout, outcome, columns }) {
    this.#slots = [];
    const text = (/** @type {Part} */ part) => {
      if (typeof part === "string") return part;
      const node = new Text();
      this.#slots.push([node, columns[part.column]]);
      return node;
    };
    const rows = readout.rows.map(([name, ...cells]) => {
      const heading = element("th", { scope: "row", title: String(name) }, text(name));
      return element("tr", {}, heading, ...cells.map((cell) => element("td", {}, text(cell))));
    });
    const header = element(
      "tr",
      {},
      ...readout.header.map((name) => element(name ? "th" : "td", {}, name)),
    );
    const table = element("table", {}, element("thead", {}, header), element("tbody", {}, ...rows));
    const formulas = element("div", { class: "sw-formulas" });
    formulas.innerHTML = readout.formulas.join("");
    const scrolled = this.element.querySelector(".sw-table")?.scrollTop ?? 0;
    const scroller = element("div", { class: "sw-table" }, table);
    const lines = readout.lines.map((parts) => element("p", {}, ...parts.map(text)));
    this.element.replaceChildren(...lines, scroller, formulas);
    if (scrolled) scroller.scrollTop = scrolled;

    const { action } = outcome;
    this.#headline.replaceChildren(
      ...outcome.headline.map((part) => element("span", { title: part }, part)),
    );
    this.#verdict.dataset.verdict = outcome.verdict;
    this.#sentence.textContent = outcome.sentence;
    this.#action.hidden = !action || !this.onInput;
    this.#action.textContent = action?.label ?? "";
    this.#action.onclick = () => action && this.onInput?.(action.values, true);
  }

  /** @param {number} frame */
  refresh(frame) {
    for (const [node, column] of this.#slots) {
      if (node.data !== column[frame]) node.data = String(column[frame]);
    }
  }
}
