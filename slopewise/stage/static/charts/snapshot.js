// Taking a trace out of a 3D chart makes WebGL draw it all again, which without a graphics card
// would delay the first input after a rest. So a picture of the chart with no layers covers it
// instead, until the pointer enters the chart.

import { element } from "../dom.js";

export class Snapshot {
  element = element("canvas", { "aria-hidden": "true", hidden: "" });
  #view = "";

  get isShown() {
    return !this.element.hidden;
  }

  /**
   * @param {HTMLCanvasElement} source
   * @param {string} view The axes, camera and size that it shows.
   * @param {string} background
   */
  capture(source, view, background) {
    this.#view = view;
    Object.assign(this.element, { width: source.width, height: source.height });
    const context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d"));
    context.fillStyle = background;
    context.fillRect(0, 0, source.width, source.height);
    context.drawImage(source, 0, 0);
  }

  /** @param {string} view It stays hidden if its picture shows another view. */
  show(view) {
    this.element.hidden = view !== this.#view;
  }

  hide() {
    this.element.hidden = true;
  }

  discard() {
    this.#view = "";
    this.hide();
  }
}
