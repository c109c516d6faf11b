// Joins the stage to Streamlit. `ui/stage.py` is the other half.

import { mountBoard } from "../stage/static/board.js";
import { element } from "../stage/static/dom.js";
import { decode } from "../stage/static/payload.js";
import { mount } from "../stage/static/stage.js";

/** @import {Values} from "../stage/static/payload.js" */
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
  /** @type {Record<string, string>} The fingerprint of each part that the stage holds. */
  #has = {};
  /** @type {Values} Every change that Python has not yet stored. */
  #values = {};
  #settled = true;
  /** The request that is with Python. A drag has one at a time, so that no backlog builds. */
  #awaited = "";
  #hasMore = false;
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#fitWindow()));

  /** @param {Component} component */
  constructor(component) {
    this.component = component;
  }

  /** @param {Component} component */
  receive(component) {
    this.component = component;
    const { answers, prints, ...message } = decode(new TextDecoder().decode(component.data));
    if (answers === this.#awaited) this.#awaited = "";
    else message.file = null;
    if (message.file) delete this.#values.offline;
    const parts = ["scene", "motion"].filter((part) => part in prints);
    for (const part of parts) if (prints[part] === this.#has[part]) message[part] = null;
    const isWhole = parts.every((part) => message[part] || prints[part] === this.#has[part]);
    message.replay = prints.replay !== this.#has.replay;
    const isLatest = !this.#awaited && !this.#hasMore;
    if (isLatest && this.#settled) this.#values = {};
    if (isWhole) this.#has = prints;
    if (!this.#awaited && (this.#hasMore || !isWhole)) this.#send();
    if (!isWhole) return;

    // An answer to an earlier input must not pull a slider back from under the pointer.
    message.isBehind = !isLatest;
    if (this.stage) this.stage.update(message);
    else {
      this.#fitWindow();
      // The page changes size when a message above the stage comes or goes, or a tab is changed.
      for (let part = component.parentElement; part.parentElement; part = part.parentElement) {
        this.#resizes.observe(part);
      }
      const put = "motion" in prints ? mount : mountBoard;
      this.stage = put(component.parentElement, message, (values, settled) => {
        Object.assign(this.#values, values);
        this.#settled = settled;
        this.#hasMore = true;
        // The end of an input never waits, so a lost answer cannot leave the stage stuck.
        if (settled || !this.#awaited) this.#send();
      });
    }
  }

  close() {
    this.#resizes.disconnect();
    this.stage?.unmount();
  }

  #send() {
    this.#awaited = Math.random().toString(36).slice(2);
    this.#hasMore = false;
    const request = {
      id: this.#awaited,
      values: this.#values,
      settled: this.#settled,
      has: this.#has,
    };
    this.component.setStateValue("request", request);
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
