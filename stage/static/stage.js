// The stage: charts, transport bar, readout and live controls, painted from one clock.

import { Charts } from "./charts.js";
import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { Outcome } from "./outcome.js";
import { Player } from "./player.js";
import { Readout } from "./readout.js";
import { Transport } from "./transport.js";

/** @import {Message, Motion, OnInput} from "./payload.js" */

/** Milliseconds without input before the layers are handed to Plotly. */
const IDLE = 400;
/** A longer gap between frames was a stall, and playback does not skip over it. */
const LONGEST_FRAME = 100;

class Stage {
  #lifetime = new AbortController();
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
    this.readout = new Readout("Readout", onInput);
    this.sheet = new Readout("Worked step", onInput);
    this.sheet.element.classList.add("sw-sheet");
    this.outcome = new Outcome(onInput);
    this.controls = this.onInput && new Controls(this.onInput);
    const side = element(
      "div",
      { class: "sw-side" },
      this.controls?.element ?? "",
      this.readout.element,
    );
    this.root = parent.appendChild(
      element("div", { class: "sw-root sw-stage", "data-testid": "stage" }),
    );
    this.charts = new Charts(this.root, onInput, () => this.#noteActivity());
    this.root.append(
      side,
      this.outcome.element,
      this.charts.element,
      this.sheet.element,
      this.transport.element,
    );

    for (const type of ["pointerdown", "pointerup", "pointercancel", "wheel", "input", "click"]) {
      const note = () => {
        if (type.startsWith("pointer")) this.#isPointerDown = type === "pointerdown";
        this.#noteActivity();
      };
      document.addEventListener(type, note, { signal, capture: true, passive: true });
    }
    this.update({ ...message, replay: true });
  }

  /** @param {Message} message */
  update({ scene, motion, controls, replay, isBehind = false }) {
    if (replay) for (const chart of this.charts.all) chart.forgetZoom();
    if (scene) this.charts.arrange(scene);
    if (controls)
      this.controls?.show(controls, isBehind, (name) => this.charts.named(name)?.controls);
    if (!(scene || motion || this.charts.isThemeStale)) return;
    if (motion) {
      this.#runs += 1;
      this.player.load(motion);
      if (replay) this.player.open();
      this.readout.show(motion.readout, motion.columns);
      this.sheet.show(motion.sheet, motion.columns);
      this.outcome.show(motion.outcome);
      this.root.classList.toggle("sw-with-sheet", Boolean(motion.sheet));
      this.root.classList.toggle("sw-with-race", this.readout.hasButtons);
    }
    this.charts.show(this.player.motion);
    this.#wake();
  }

  unmount() {
    this.#lifetime.abort();
    cancelAnimationFrame(this.#frameRequest);
    this.charts.remove();
    this.root.remove();
  }

  #wake() {
    for (const chart of this.charts.all) chart.wake();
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
    const charts = this.charts.all;
    const moving = charts.filter((chart) => !chart.isResting);
    const isIdle = !this.#isPointerDown && now - this.#lastActivity > IDLE;
    // One chart in each frame, so that an input waits for at most one of them.
    if (isIdle) moving.shift()?.rest(player.frame);
    for (const chart of charts) chart.paint(player.position);
    this.readout.refresh(player.frame);
    this.sheet.refresh(player.frame);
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
