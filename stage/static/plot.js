// One Plotly figure, which keeps the user's zoom and camera whatever is drawn in it.

import { element } from "./dom.js";
import { cameraOf } from "./plotly-internals.js";

/** @import {Json} from "./payload.js" */

/** @returns {any} The plotly.js that the page has loaded. */
const plotly = () => Reflect.get(window, "Plotly");

/**
 * Labels keep their size in pixels, so the camera steps back from a low or narrow chart.
 * @param {Json} camera
 * @param {Json} layout
 */
function withRoom(camera, { width, height }) {
  const back = Math.max(1, (260 / height) ** 0.85, (430 / width) ** 0.85);
  const { x, y, z } = camera.eye;
  return { ...camera, eye: { x: x * back, y: y * back, z: z * back } };
}

export class Plot {
  /** @type {HTMLElement & Json} */
  element = element("div", { class: "sw-plot" });
  /** Shown while the chart is zoomed, since the data may since have left the view. */
  zoomed = element("button", { type: "button", class: "sw-zoomed", hidden: "" }, "Reset zoom");
  /** @type {{data: Json[], layout: Json} | null} */
  #figure = null;
  /** @type {Record<string, number[]>} The ranges that the user chose. */
  #zoom = {};
  /** @type {Json | undefined} */
  #config;

  /**
   * @param {() => void} onMove Called when the axes or the camera move.
   * @param {(event: Json) => void} onPick Called for a click on a point, or a selection.
   */
  constructor(onMove, onPick) {
    this.onPick = onPick;
    this.onMove = onMove;
    this.zoomed.onclick = () => this.#reset();
  }

  /**
   * @param {Json[]} data
   * @param {Json} layout
   */
  draw(data, layout) {
    const isFirst = !this.#figure;
    const isSameView = layout.uirevision === this.#figure?.layout.uirevision;
    this.#figure = { data, layout };
    if (!isSameView) this.forgetZoom();
    this.#render(isSameView ? cameraOf(this.element) : undefined);
    if (isFirst) this.#listen();
  }

  /** For the next drawing. */
  forgetZoom() {
    this.#zoom = {};
  }

  purge() {
    plotly().purge(this.element);
  }

  /** @param {Json} [camera] */
  #render(camera) {
    if (!this.#figure) return;
    // Plotly's own memory of a zoom ends whenever the figure's ranges change, so it is kept here.
    const { uirevision, ...layout } = structuredClone(this.#figure.layout);
    for (const [axis, range] of Object.entries(this.#zoom)) layout[axis].range = [...range];
    this.zoomed.hidden = !Object.keys(this.#zoom).length;
    if (layout.scene) layout.scene.camera = camera ?? withRoom(layout.scene.camera, layout);
    this.#config ??= this.#configure(layout);
    plotly().react(this.element, this.#figure.data, layout, this.#config);
    this.onMove();
  }

  #reset() {
    this.forgetZoom();
    this.#render();
  }

  /** @param {Json} layout */
  #configure({ scene, dragmode }) {
    const reset = { name: "Reset view", icon: plotly().Icons.home, click: () => this.#reset() };
    const flat = dragmode === "select" ? ["select2d"] : ["zoomIn2d", "zoomOut2d"];
    const tools = scene ? ["tableRotation", "pan3d"] : ["zoom2d", "pan2d", ...flat];
    return {
      modeBarButtons: [[...tools, reset]],
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: false,
      plotGlPixelRatio: Math.min(Math.max(devicePixelRatio, 1), 2),
    };
  }

  #listen() {
    this.element.on("plotly_doubleclick", () => this.#reset());
    // Plotly reports no double click in 3D.
    if (this.#figure?.layout.scene) this.element.ondblclick = () => this.#reset();
    for (const type of ["plotly_click", "plotly_selected"]) {
      this.element.on(type, (/** @type {Json=} */ event) => event && this.onPick(event));
    }
    this.element.on("plotly_relayouting", this.onMove);
    this.element.on("plotly_relayout", (/** @type {Json} */ change) => {
      for (const axis of ["xaxis", "yaxis"]) {
        if (Object.keys(change).some((name) => name.startsWith(`${axis}.range`))) {
          this.#zoom[axis] = [...this.element.layout[axis].range];
          this.zoomed.hidden = false;
        }
      }
      this.onMove();
    });
  }
}
