// Lines, a table and formulas, with slots that follow the current step.

import { element, swatch } from "./dom.js";

/** @import {Action, Motion, OnInput, Part, ReadoutSpec} from "./payload.js" */

export class Readout {
  /** @type {[Text, string[]][]} */
  #slots = [];

  /**
   * @param {string} name
   * @param {OnInput} [onInput]
   */
  constructor(name, onInput) {
    this.element = element("section", { class: "sw-readout", "aria-label": name, tabindex: "0" });
    this.onInput = onInput;
  }

  get lines() {
    return [...this.element.querySelectorAll("p")].map((line) => line.textContent).join("     ");
  }

  get hasButtons() {
    return Boolean(this.element.querySelector("button"));
  }

  /**
   * @param {ReadoutSpec | null} readout
   * @param {Motion["columns"]} columns
   */
  show(readout, columns) {
    this.#slots = [];
    this.element.hidden = !readout;
    if (!readout) return;
    const node = (/** @type {Part} */ part) => {
      if (typeof part === "string") return part;
      if ("values" in part) return this.#button(part);
      const text = new Text();
      this.#slots.push([text, columns[part.column]]);
      return text;
    };
    const rows = readout.rows.map(([name, ...cells]) => {
      const heading = element("th", { scope: "row" }, node(name));
      if (typeof name === "string") heading.title = name;
      return element("tr", {}, heading, ...cells.map((cell) => element("td", {}, node(cell))));
    });
    const names = readout.header.map((name) => element(name ? "th" : "td", {}, name));
    const head = element("thead", {}, element("tr", {}, ...names));
    const table = element("table", {}, head, element("tbody", {}, ...rows));
    const formulas = element("div", { class: "sw-formulas" });
    formulas.innerHTML = readout.formulas.join("");
    for (const slot of formulas.querySelectorAll("[data-slot]")) {
      slot.append(node({ column: slot.getAttribute("data-slot") ?? "" }));
    }
    const scrolled = this.element.querySelector(".sw-table")?.scrollTop ?? 0;
    const focused = [...this.element.querySelectorAll("button")].findIndex((b) =>
      b.matches(":focus"),
    );
    const scroller = element("div", { class: "sw-table", tabindex: "0" }, table);
    const lines = readout.lines.map((parts) => element("p", {}, ...parts.map(node)));
    this.element.replaceChildren(...lines, ...(rows.length ? [scroller] : []), formulas);
    if (scrolled) scroller.scrollTop = scrolled;
    this.element.querySelectorAll("button")[focused]?.focus();
  }

  /** @param {number} frame */
  refresh(frame) {
    for (const [node, column] of this.#slots) {
      if (node.data !== column[frame]) node.data = column[frame];
    }
  }

  /** @param {Action} action */
  #button({ label, values, key, pressed }) {
    const parts = key ? [swatch(key), label, element("small", {}, key.label)] : [label];
    const button = element("button", { type: "button", title: key?.label ?? "" }, ...parts);
    if (pressed !== null) button.ariaPressed = String(pressed);
    button.onclick = () => this.onInput?.(values, true);
    return button;
  }
}
