// Plotly and canvases cannot read CSS variables, so the stylesheet's colours and scale are looked
// up for them.

import { element } from "../dom.js";

/** The sizes that grow with the scale, by what they are part of. */
const SCALED = /^(\w*font|marker)\.size|^line\.width|^margin\.|^colorbar\.thickness/;

export class Theme {
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    const style = getComputedStyle(root);
    this.scale = Number(style.getPropertyValue("--scale"));
    // Not `colorScheme`, which is "light dark" in both themes where a page follows the system.
    this.name = `${style.color} ${this.scale}`;
    this.font = style.fontFamily;
  }

  /** @param {string} variable */
  colour(variable) {
    if (!this.#colours.has(variable)) {
      const probe = this.root.appendChild(element("span"));
      probe.style.color = variable;
      this.#colours.set(variable, getComputedStyle(probe).color);
      probe.remove();
    }
    return this.#colours.get(variable) ?? "";
  }

  /**
   * A copy of a part of a figure, in this theme. Typed arrays are shared.
   * @param {any} part
   * @param {string} [key]
   * @param {string} [owner] The key of what it is part of.
   * @returns {any}
   */
  apply(part, key = "", owner = "") {
    if (typeof part === "string") {
      return /color(scale)?$/.test(key) && part.startsWith("var(") ? this.colour(part) : part;
    }
    if (typeof part === "number" && this.scale !== 1 && SCALED.test(`${owner}.${key}`)) {
      return part * this.scale ** (owner === "line" ? 2 : 1);
    }
    if (Array.isArray(part)) return part.map((each) => this.apply(each, key, owner));
    if (part?.constructor !== Object) return part;
    const entries = Object.entries(part).map(([name, v]) => [name, this.apply(v, name, key)]);
    return Object.fromEntries(entries);
  }
}

/**
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onSystemThemeChange(listener, signal) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener, { signal });
}
