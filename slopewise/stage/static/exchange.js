// The stage's requests and Python's answers. `exchange.py` is the other half.
//
// A page whose whole state is its link names a route that answers at once, with no rerun. Streamlit
// is then told only the link, once the input has rested, and takes over if the route fails.

import { decode } from "./payload.js";

/** @import {Message, Values} from "./payload.js" */

const [REST, PATIENCE] = [250, 10_000];
const newId = () => Math.random().toString(36).slice(2);

export class Exchange {
  /** @type {Record<string, string>} The fingerprint of each part that the stage holds. */
  #has = {};
  /** @type {Values} Every change that is not yet part of the settled state. */
  #values = {};
  #settled = true;
  /** The request that is with Python. A drag has one at a time, so that no backlog builds. */
  #awaited = "";
  #hasMore = false;
  #route = "";
  /** @type {Record<string, string> | undefined} The settled state, where there is a route. */
  #query;
  /** The request that will tell Streamlit of it. */
  #unsaved = "";
  #timer = 0;
  /** @type {string[]} Settings that change what others mean, and so share a request with none. */
  #unmergeable = [];
  /** @type {[Values, boolean][]} The inputs that wait their turn because of one. */
  #waiting = [];

  /**
   * @param {(request: object) => void} tell Sends a request through Streamlit.
   * @param {(message: Message) => void} show
   */
  constructor(tell, show) {
    this.tell = tell;
    this.show = show;
  }

  /** @type {import("./payload.js").OnInput} */
  input(values, settled) {
    const isUnmergeable = this.#unmergeable.some((key) => key in values || key in this.#values);
    if (this.#waiting.length || (this.#awaited && isUnmergeable)) {
      this.#waiting.push([values, settled]);
      return;
    }
    Object.assign(this.#values, values);
    this.#settled = settled;
    this.#hasMore = true;
    clearTimeout(this.#timer);
    // Through Streamlit the end of an input never waits, so a lost answer cannot leave it stuck.
    if (!this.#awaited || (settled && !this.#route)) this.#send();
  }

  /** @param {string} json From Streamlit, which may be behind the route. */
  receive(json) {
    const answer = decode(json);
    if (answer.answers === this.#unsaved) this.#unsaved = "";
    const isBusy = this.#awaited || this.#unsaved || !this.#settled;
    if (this.#route && isBusy && answer.answers !== this.#awaited) this.show({});
    else this.#take(answer);
  }

  close() {
    clearTimeout(this.#timer);
    this.show = this.tell = () => {};
  }

  /** @param {any} answer */
  #take({ answers, prints, route, unmergeable_inputs, ...message }) {
    this.#unmergeable = unmergeable_inputs;
    if (answers === this.#awaited) this.#awaited = "";
    else message.file = null;
    if (message.file) delete this.#values.offline;
    const parts = ["scene", "motion"].filter((part) => part in prints);
    for (const part of parts) if (prints[part] === this.#has[part]) message[part] = null;
    const isWhole = parts.every((part) => message[part] || prints[part] === this.#has[part]);
    message.replay = prints.replay !== this.#has.replay;
    const isLatest = !this.#awaited && !this.#hasMore;
    if (isLatest && this.#settled) {
      this.#values = {};
      this.#route = route ?? "";
      this.#query = route ? message.link.query : undefined;
    }
    if (isWhole) this.#has = prints;
    if (!this.#awaited && (this.#hasMore || !isWhole)) this.#send();
    // An answer to an earlier input must not pull a slider back from under the pointer.
    const isBehind = !isLatest || this.#waiting.length > 0;
    if (!this.#awaited) for (const input of this.#waiting.splice(0)) this.input(...input);
    if (isWhole) this.show({ ...message, isBehind });
  }

  /** @param {string} id */
  #request(id) {
    return { id, values: this.#values, settled: this.#settled, has: this.#has, query: this.#query };
  }

  #send() {
    this.#awaited = newId();
    this.#hasMore = false;
    if (this.#route) this.#ask();
    else this.tell(this.#request(this.#awaited));
  }

  async #ask() {
    const json = await fetch(new URL(this.#route, document.baseURI), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(this.#request(this.#awaited)),
      signal: AbortSignal.timeout(PATIENCE),
    })
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    if (!json) {
      this.#route = this.#unsaved = "";
      this.#send();
      return;
    }
    this.#unsaved = newId();
    this.#take(decode(json));
    if (this.#awaited || !this.#settled) return;
    this.#timer = setTimeout(() => this.tell(this.#request(this.#unsaved)), REST);
  }
}
