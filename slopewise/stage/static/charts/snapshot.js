// Taking a trace out of a 3D chart makes WebGL draw it all again, which without a graphics card
// would hold up the first input after a rest. So a picture of the withoutLayers chart covers it instead,
// until someone reaches for the chart itself.

import { element } from "../dom.js";

export class Snapshot {
  element = element("canvas", { "aria-hidden": "true", hidden: "" });
  #view = "";

  get isShown() {
    return !this.element.hidden;
  }

  /**
   * @param {HTMLCanvasElement} source
   * @param {string} view What the picture is good for.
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

  /** @param {string} view It stays down if its picture is of another. */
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
