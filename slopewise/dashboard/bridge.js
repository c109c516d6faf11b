// Joins the stage to Streamlit. `stage.py` is the other half.

import { mountBoard } from "../stage/static/board.js";
import { element } from "../stage/static/dom.js";
import { Exchange } from "../stage/static/exchange.js";
import { mount } from "../stage/static/stage.js";

/**
 * @typedef {object} Component
 * @property {Uint8Array} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: object) => void} setStateValue
 */

const beside = (/** @type {string} */ name) => new URL(name, import.meta.url).href;
const loaded = Promise.all(
  [
    element("script", { src: beside("plotly.min.js") }),
    element("link", { rel: "stylesheet", href: beside("stage.css") }),
  ].map(
    (tag) =>
      new Promise((resolve, reject) => {
        tag.onload = resolve;
        tag.onerror = () => reject(new Error("The charts could not be loaded. Reload the page."));
        document.head.append(tag);
      }),
  ),
);

class Bridge {
  /** @type {ReturnType<typeof mount | typeof mountBoard> | undefined} */
  stage;
  exchange = new Exchange(
    (request) => this.component.setStateValue("request", request),
    (message) => this.#show(message),
  );
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#fitWindow()));

  /** @param {Component} component */
  constructor(component) {
    this.component = component;
  }

  /** @param {Component} component */
  receive(component) {
    this.component = component;
    this.exchange.receive(new TextDecoder().decode(component.data));
  }

  close() {
    this.#resizes.disconnect();
    this.exchange.close();
    this.stage?.unmount();
  }

  /** @param {any} message */
  #show(message) {
    if (this.stage) return this.stage.update(message);
    const { parentElement } = this.component;
    this.#fitWindow();
    // The page changes size when a message above the stage comes or goes.
    for (let part = parentElement; part.parentElement; part = part.parentElement) {
      this.#resizes.observe(part);
    }
    const put = message.motion ? mount : mountBoard;
    this.stage = put(parentElement, message, (...input) => this.exchange.input(...input));
  }

  /** Tell the stage how much of the window the page above and beside it takes. */
  #fitWindow() {
    const parent = this.component.parentElement;
    if (!parent.offsetWidth) return;
    let { top, left } = parent.getBoundingClientRect();
    parent.style.setProperty("--stage-left", `${Math.round(left)}px`);
    for (let above = parent.parentElement; above; above = above.parentElement)
      top += above.scrollTop;
    parent.style.setProperty("--stage-top", `${Math.round(top)}px`);
  }
}

/** @type {WeakMap<HTMLElement, Bridge>} */
const bridges = new WeakMap();

/**
 * Streamlit calls this for each new message or theme, and calls the result when the page closes.
 * @param {Component} component
 */
export async function render(component) {
  await loaded;
  const { parentElement } = component;
  const bridge = bridges.get(parentElement) ?? new Bridge(component);
  bridges.set(parentElement, bridge);
  if (parentElement.isConnected) bridge.receive(component);
  return () => {
    // Streamlit also calls the result of a call that a newer one has overtaken.
    if (!parentElement.isConnected) bridge.close();
  };
}
