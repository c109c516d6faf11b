// A marker on a chart that the pointer or the arrow keys can move.

import { element } from "./dom.js";

/** @import {HandleSpec, Motion, OnInput} from "./payload.js" */
/** @import {Projection} from "./plotly-internals.js" */

const KEY_PIXELS = 6;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Handle {
  element = element("button", { class: "sw-handle", type: "button", hidden: "" });
  #pixel = [0, 0];
  #held = false;
  /** @type {{spec: HandleSpec, projection: Projection} | null} */
  #placed = null;

  /** @param {OnInput} onInput */
  constructor(onInput) {
    this.onInput = onInput;
    const button = this.element;
    button.onpointerdown = (down) => {
      const [x, y] = this.#pixel;
      button.setPointerCapture(down.pointerId);
      button.onpointermove = (move) =>
        this.#move(x + move.clientX - down.clientX, y + move.clientY - down.clientY);
    };
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.#move(this.#pixel[0] + KEY_PIXELS * arrow[0], this.#pixel[1] + KEY_PIXELS * arrow[1]);
    };
    const release = () => {
      button.onpointermove = null;
      if (this.#held) this.#report(true);
      this.#held = false;
    };
    for (const type of ["lostpointercapture", "keyup", "blur"])
      button.addEventListener(type, release);
  }

  /**
   * @param {HandleSpec | null} spec
   * @param {Motion} motion
   * @param {Projection} projection
   */
  place(spec, motion, projection) {
    this.#placed = spec && { spec, projection };
    if (this.#held) return;
    if (spec) {
      this.element.ariaLabel = this.element.title = spec.label;
      this.#put(projection.toPixel(spec.columns.map((name) => Number(motion.columns[name][0]))));
    }
    const [left, top, width, height] = projection.box;
    const [x, y] = [this.#pixel[0] - left, this.#pixel[1] - top];
    this.element.hidden = !spec || x < -1 || y < -1 || x > width + 1 || y > height + 1;
  }

  /** @param {number[]} pixel */
  #put(pixel) {
    this.#pixel = pixel;
    this.element.style.translate = `${pixel[0]}px ${pixel[1]}px`;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #move(x, y) {
    if (!this.#placed) return;
    const [left, top, width, height] = this.#placed.projection.box;
    this.#held = true;
    this.#put([
      Math.min(Math.max(x, left), left + width),
      Math.min(Math.max(y, top), top + height),
    ]);
    this.#report(false);
  }

  /** @param {boolean} settled */
  #report(settled) {
    if (!this.#placed) return;
    const { spec, projection } = this.#placed;
    const [left, top, width, height] = projection.box;
    const shares = [(this.#pixel[0] - left) / width, 1 - (this.#pixel[1] - top) / height];
    const values = projection.ranges.map(([low, high], axis) => {
      // No more decimals than a pixel can mean.
      const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(high - low)), 0), 20);
      return [spec.settings[axis], Number((low + (high - low) * shares[axis]).toFixed(decimals))];
    });
    this.onInput(Object.fromEntries(values), settled);
  }
}
