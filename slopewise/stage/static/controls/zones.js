// The named intervals under a slider, and their key.

import { element } from "../dom.js";

/** @import {Slider} from "../payload.js" */

export class Zones {
  #bar = element("div", { class: "sw-zones", "aria-hidden": "true" });
  #names = element("div", { class: "sw-zone-names", "aria-hidden": "true" });
  parts = [this.#bar, this.#names];
  #shown = "";

  /** @param {Slider} slider */
  show(slider) {
    if (JSON.stringify(slider) === this.#shown) return;
    this.#shown = JSON.stringify(slider);
    const { low, high, zones, mark } = slider;
    const percent = (/** @type {number} */ at) =>
      100 * Math.min(Math.max((at - low) / (high - low), 0), 1);
    this.#bar.hidden = this.#names.hidden = !zones.length;
    const intervals = zones.map(({ kind, label, end }, index) => {
      const width = percent(end) - percent(zones[index - 1]?.end ?? low);
      return element("span", { "data-zone": kind, title: label, style: `width: ${width}%` });
    });
    const names = zones.map(({ kind, label }) =>
      element("span", {}, element("i", { "data-zone": kind }), label),
    );
    this.#bar.replaceChildren(...intervals);
    this.#names.replaceChildren(...names);
    if (!mark) return;
    this.#bar.append(element("b", { style: `left: ${percent(mark[1])}%` }, "▲"));
    this.#names.append(element("span", {}, `▲${mark[0]}`));
  }
}
