// Plotly and canvases cannot read CSS variables, so the stylesheet's colours are looked up for them.

import { element } from "./dom.js";

export class Theme {
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    const { colorScheme, fontFamily } = getComputedStyle(root);
    this.name = colorScheme;
    this.font = fontFamily;
  }

  /** @param {string} variable */
  #colour(variable) {
    if (!this.#colours.has(variable)) {
      const probe = this.root.appendChild(element("span"));
      probe.style.color = variable;
      this.#colours.set(variable, getComputedStyle(probe).color);
      probe.remove();
    }
    return this.#colours.get(variable);
  }

  /**
   * A copy of a part of a figure, in this theme's colours. Typed arrays are shared.
   * @param {any} part
   * @param {string} [key]
   * @returns {any}
   */
  apply(part, key = "") {
    if (typeof part === "string") {
      return /color(scale)?$/.test(key) && part.startsWith("var(") ? this.#colour(part) : part;
    }
    if (Array.isArray(part)) return part.map((each) => this.apply(each, key));
    if (part?.constructor !== Object) return part;
    return Object.fromEntries(Object.entries(part).map(([name, v]) => [name, this.apply(v, name)]));
  }
}
