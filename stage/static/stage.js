// The stage: charts, transport bar, readout and live controls, painted from one clock.

import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { Player } from "./player.js";
import { Readout } from "./readout.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";

/** @import {ChartSpec, Message, Motion, OnInput} from "./payload.js" */

/** Milliseconds without input before the layers are handed to Plotly. */
const IDLE = 400;
/** A longer gap between frames was a stall, and playback does not skip over it. */
const LONGEST_FRAME = 100;

class Stage {
  /** @type {Map<string, Chart>} */
  #charts = new Map();
  /** @type {ChartSpec[]} */
  #scene = [];
  #grid = element("div", { class: "sw-charts" });
  #lifetime = new AbortController();
  #resizes = new ResizeObserver(() => this.#resize());
  #runs = 0;
  #frameRequest = 0;
  #lastFrameTime = 0;
  #lastActivity = 0;
  #isPointerDown = false;

  /**
   * @param {HTMLElement} parent
   * @param {Message & {motion: Motion}} message
   * @param {OnInput} [onInput]
   */
  constructor(parent, message, onInput) {
    this.onInput = onInput;
    const { signal } = this.#lifetime;
    this.player = new Player(message.motion, () => this.#wake());
    this.transport = new Transport(this.player, signal);
    this.readout = new Readout(this.onInput);
    this.controls = this.onInput && new Controls(this.onInput);
    const side = element(
      "div",
      { class: "sw-side" },
      this.controls?.element ?? "",
      this.readout.element,
    );
    const parts = [side, this.readout.outcome, this.#grid, this.transport.element];
    this.root = parent.appendChild(
      element("div", { class: "sw-stage", "data-testid": "stage" }, ...parts),
    );
    this.theme = new Theme(this.root);

    for (const type of ["pointerdown", "pointerup", "pointercancel", "wheel", "input", "click"]) {
      const note = () => {
        if (type.startsWith("pointer")) this.#isPointerDown = type === "pointerdown";
        this.#noteActivity();
      };
      document.addEventListener(type, note, { signal, capture: true, passive: true });
    }
    this.update({ ...message, replay: true });
    this.#resizes.observe(this.#grid);
  }

  /** @param {Message} message */
  update({ scene, motion, controls, replay }) {
    const theme = new Theme(this.root);
    const isNewTheme = theme.name !== this.theme.name;
    if (isNewTheme) this.theme = theme;
    if (replay) for (const chart of this.#charts.values()) chart.forgetZoom();
    if (scene) this.#arrange(scene);
    if (controls) this.controls?.show(controls, (name) => this.#charts.get(name)?.controls);
    if (!(scene || motion || isNewTheme)) return;
    if (motion) {
      this.#runs += 1;
      this.player.load(motion);
      if (replay) this.player.open();
      this.readout.show(motion);
    }
    // 3D first: WebGL then renders in its own process while the flat charts are drawn in this one.
    const isSolid = (/** @type {ChartSpec} */ spec) => Number("scene" in spec.layout);
    for (const spec of this.#scene.toSorted((a, b) => isSolid(b) - isSolid(a))) {
      this.#charts.get(spec.name)?.show(spec, this.player.motion, this.theme);
    }
    if (scene) this.#resize();
    this.#wake();
  }

  unmount() {
    this.#lifetime.abort();
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#frameRequest);
    // A browser allows only a few WebGL contexts, and frees one only when its chart is purged.
    for (const chart of this.#charts.values()) chart.remove();
    this.root.remove();
  }

  /** @param {ChartSpec[]} scene */
  #arrange(scene) {
    this.#scene = scene;
    this.#grid.dataset.count = String(scene.length);
    for (const [name, chart] of this.#charts) {
      if (scene.some((spec) => spec.name === name)) continue;
      chart.remove();
      this.#charts.delete(name);
    }
    scene.forEach(({ name }, index) => {
      const chart = this.#charts.get(name) ?? new Chart(name, this.onInput);
      this.#charts.set(name, chart);
      const occupant = this.#grid.children[index] ?? null;
      if (occupant !== chart.element) this.#grid.insertBefore(chart.element, occupant);
    });
  }

  #resize() {
    for (const chart of this.#charts.values()) chart.resize();
    this.#noteActivity();
  }

  #wake() {
    for (const chart of this.#charts.values()) chart.wake();
    this.#noteActivity();
  }

  /** Frames run from any activity until all is at rest, since a camera may be moving. */
  #noteActivity() {
    this.#lastActivity = performance.now();
    if (this.#frameRequest) return;
    this.#lastFrameTime = performance.now();
    this.#frameRequest = requestAnimationFrame((now) => this.#paint(now));
  }

  /** @param {number} now */
  #paint(now) {
    const { player } = this;
    if (player.playing) this.#lastActivity = now;
    player.advance(Math.min(Math.max(now - this.#lastFrameTime, 0), LONGEST_FRAME) / 1000);
    const charts = [...this.#charts.values()];
    const moving = charts.filter((chart) => !chart.isResting);
    const isIdle = !this.#isPointerDown && now - this.#lastActivity > IDLE;
    // One chart in each frame, so that an input waits for at most one of them.
    if (isIdle) moving.shift()?.rest(player.frame);
    for (const chart of charts) chart.paint(player.position);
    this.readout.refresh(player.frame);
    this.transport.refresh();
    const state = { step: player.step, run: this.#runs, resting: !moving.length };
    for (const [name, value] of Object.entries(state)) {
      if (this.root.dataset[name] !== String(value)) this.root.dataset[name] = String(value);
    }
    this.#lastFrameTime = now;
    this.#frameRequest =
      moving.length || !isIdle ? requestAnimationFrame((next) => this.#paint(next)) : 0;
  }
}

/**
 * Put a stage in `parent` and start it playing. The page must have loaded plotly.js.
 * @param {HTMLElement} parent
 * @param {Message & {motion: Motion}} message
 * @param {OnInput} [onInput] Without it there are no live controls.
 */
export function mount(parent, message, onInput) {
  return new Stage(parent, message, onInput);
}
