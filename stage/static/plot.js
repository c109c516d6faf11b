// One Plotly figure, which keeps the user's zoom and camera whatever is drawn in it.

import { element } from "./dom.js";
import { cameraOf } from "./plotly-internals.js";

/** @import {Json} from "./payload.js" */

/** @returns {any} The plotly.js that the page has loaded. */
const plotly = () => Reflect.get(window, "Plotly");

export class Plot {
  /** @type {HTMLElement & Json} */
  element = element("div", { class: "sw-plot" });
  /** @type {{data: Json[], layout: Json} | null} */
  #figure = null;
  /** @type {Record<string, number[]>} The ranges that the user chose. */
  #zoom = {};
  /** @type {Json | undefined} */
  #config;

  /** @param {() => void} onMove Called when the axes or the camera move. */
  constructor(onMove) {
    this.onMove = onMove;
  }

  /**
   * @param {Json[]} data
   * @param {Json} layout
   */
  draw(data, layout) {
    const isFirst = !this.#figure;
    const isSameView = layout.uirevision === this.#figure?.layout.uirevision;
    this.#figure = { data, layout };
    if (!isSameView) this.#zoom = {};
    this.#render(isSameView ? cameraOf(this.element) : undefined);
    if (isFirst) this.#listen();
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
    if (camera) layout.scene.camera = camera;
    this.#config ??= this.#configure(Boolean(layout.scene));
    plotly().react(this.element, this.#figure.data, layout, this.#config);
    this.onMove();
  }

  #reset() {
    this.#zoom = {};
    this.#render();
  }

  /** @param {boolean} isSolid */
  #configure(isSolid) {
    const reset = { name: "Reset view", icon: plotly().Icons.home, click: () => this.#reset() };
    const tools = isSolid
      ? ["tableRotation", "pan3d"]
      : ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d"];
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
    this.element.on("plotly_relayouting", this.onMove);
    this.element.on("plotly_relayout", (/** @type {Json} */ change) => {
      for (const axis of ["xaxis", "yaxis"]) {
        if (Object.keys(change).some((name) => name.startsWith(`${axis}.range`))) {
          this.#zoom[axis] = [...this.element.layout[axis].range];
        }
      }
      this.onMove();
    });
  }
}
