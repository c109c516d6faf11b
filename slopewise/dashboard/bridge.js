// Puts the stage in a Streamlit page. `stage.py` and `inputs.py` are the server's half.
//
// A run of the page brings a message that no input asked for. Inputs go to a route, with no rerun.

import { mountBoard } from "../stage/static/board.js";
import { element } from "../stage/static/dom.js";
import { Exchange } from "../stage/static/exchange.js";
import { mount } from "../stage/static/stage.js";

/** @typedef {Record<string, string>} Query */
/**
 * @typedef {object} Component
 * @property {Uint8Array} data A line with the `Page`, and then a message.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: object) => void} setStateValue
 */
/**
 * @typedef {object} Page
 * @property {string} run Different for each run of the page.
 * @property {string} [route] A board has none.
 * @property {string} [token]
 * @property {Query} [query] The link that the message shows, where the screen has one.
 * @property {boolean} [is_restored] Whether that link is from an earlier visit, and not the URL's.
 */

/** In milliseconds. The URL waits for a pause, since each change of it is a step for Back. */
const [URL_DELAY, RETRY_DELAY, TIMEOUT] = [250, 1000, 30_000];
const FAILED = "Slopewise could not make that change. Try another value, or reload the page.";
const WARNING_STYLE =
  "margin-bottom: 8px; padding: 12px 16px; border-radius: 8px; white-space: pre-line;" +
  "overflow-wrap: anywhere; background: rgb(255 200 0 / 18%)";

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

/** @param {[string, string]} parameter */
const isStreamlits = ([name]) => ["embed", "embed_options"].includes(name.toLowerCase());
const urlParameters = () => [...new URLSearchParams(location.search)];
const urlQuery = () => Object.fromEntries(urlParameters().filter((each) => !isStreamlits(each)));
/** @param {Query} query */
const isInUrl = (query) => {
  const [one, other] = [query, urlQuery()].map((each) => Object.entries(each).sort());
  return JSON.stringify(one) === JSON.stringify(other);
};
/** @param {Query} query */
const urlWith = (query) => {
  const parameters = [...urlParameters().filter(isStreamlits), ...Object.entries(query)];
  const search = String(new URLSearchParams(parameters)).replaceAll("%7E", "~");
  return search ? `${location.pathname}?${search}` : location.pathname;
};

class Bridge {
  /** @type {ReturnType<typeof mount | typeof mountBoard> | undefined} */
  #stage;
  #exchange = new Exchange(
    (request) => this.#post(request),
    (message) => this.#show(message),
  );
  /** @type {Page} */
  #page = { run: "" };
  /** @type {Query} The URL's, when it was last read or written. */
  #url = {};
  #path = location.pathname;
  /** Whether there has been an input since then. */
  #isUrlStale = false;
  #urlTimer = 0;
  #warnings = element("div", {
    role: "alert",
    "data-testid": "warnings",
    style: WARNING_STYLE,
    hidden: "",
  });
  /** @type {HTMLElement} */
  #holder = element("div", {});
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#fitWindow()));

  /** @param {Component} component */
  constructor(component) {
    this.component = component;
    component.parentElement.append(this.#warnings, this.#holder);
  }

  /** @param {Component} component */
  receive(component) {
    this.component = component;
    const [line, json] = new TextDecoder().decode(component.data).split("\n");
    /** @type {Page} */
    const page = JSON.parse(line);
    const [isFirst, isNewRun] = [!this.#stage, page.run !== this.#page.run];
    this.#page = page;
    // The theme may have changed.
    this.#stage?.update({});
    if (!isNewRun) return;
    if (isFirst) this.#url = page.query ?? {};
    if (isFirst && page.is_restored) history.replaceState({}, "", urlWith(this.#url));
    // Streamlit does not see the URLs that are written here, so a later run may show an old link.
    if (isFirst || !page.query) this.#exchange.receive(json);
    if (page.query && !isInUrl(this.#url)) this.#openUrl();
    else if (page.route && !isFirst) this.#exchange.refresh();
  }

  close() {
    clearTimeout(this.#urlTimer);
    this.#resizes.disconnect();
    this.#exchange.close();
    this.#stage?.unmount();
  }

  /** After Back, Forward or a click on the page's own name. */
  #openUrl() {
    if (location.pathname !== this.#path) return;
    this.#isUrlStale = false;
    this.#url = urlQuery();
    this.#exchange.open(this.#url);
  }

  #writeUrl() {
    const { query, isIdle } = this.#exchange;
    const hasNavigated = location.pathname !== this.#path || !isInUrl(this.#url);
    if (!query || !isIdle || !this.#isUrlStale || hasNavigated) return;
    this.#isUrlStale = false;
    this.#url = query;
    if (!isInUrl(query)) history.pushState({}, "", urlWith(query));
  }

  /** @type {import("../stage/static/payload.js").OnInput} */
  #input(values, settled) {
    if (!this.#page.route) {
      // A pick on a board changes the fit, and so the whole page. The id makes a repeat count.
      this.component.setStateValue("picks", { id: Math.random(), values, has: {} });
      return;
    }
    this.#isUrlStale = true;
    this.#exchange.input(values, settled);
  }

  /**
   * Try until the server answers. It may be out of reach, or restarting.
   * @param {{id: string}} request
   */
  async #post(request) {
    do {
      const [status, json] = await fetch(new URL(this.#page.route ?? "", document.baseURI), {
        method: "POST",
        headers: { "Content-Type": "application/json", "Slopewise-Visit": this.#page.token ?? "" },
        body: JSON.stringify(request),
        signal: AbortSignal.timeout(TIMEOUT),
      })
        .then(async (response) => /** @type {const} */ ([response.status, await response.text()]))
        .catch(() => /** @type {const} */ ([0, ""]));
      if (!this.#exchange.awaits(request.id)) return;
      if (status === 200) return this.#exchange.receive(json);
      if ([400, 413, 500].includes(status)) {
        this.#exchange.cancel();
        return this.#warn([FAILED]);
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    } while (this.#exchange.awaits(request.id));
  }

  /** @param {string[]} warnings */
  #warn(warnings) {
    const text = warnings.join("\n");
    if (text !== this.#warnings.textContent) this.#warnings.textContent = text;
    this.#warnings.hidden = !text;
  }

  /** @param {any} message */
  #show(message) {
    // Not during a drag, since the stage would move under the pointer.
    if (this.#exchange.isIdle) this.#warn(message.warnings);
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => this.#writeUrl(), URL_DELAY);
    if (this.#stage) return this.#stage.update(message);
    this.#fitWindow();
    // The page changes size when a message above the stage comes or goes.
    for (let part = this.#holder; part.parentElement; part = part.parentElement) {
      this.#resizes.observe(part);
    }
    const put = message.motion ? mount : mountBoard;
    this.#stage = put(this.#holder, message, (...input) => this.#input(...input));
  }

  /** Tell the stage how much of the window the page above and beside it takes. */
  #fitWindow() {
    const holder = this.#holder;
    if (!holder.offsetWidth) return;
    let { top, left } = holder.getBoundingClientRect();
    holder.style.setProperty("--stage-left", `${Math.round(left)}px`);
    for (let above = holder.parentElement; above; above = above.parentElement)
      top += above.scrollTop;
    holder.style.setProperty("--stage-top", `${Math.round(top)}px`);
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
