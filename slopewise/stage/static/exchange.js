// The stage's requests and Python's answers. `exchange.py` is the other half.
//
// The host carries each request to a screen, and passes the answer to `receive`. A request holds the
// link that it changes, so the screen keeps no state, and a request can safely be sent twice.

import { decode } from "./payload.js";

/** @import {Answer, Message, Request, Values} from "./payload.js" */

let requests = 0;

export class Exchange {
  /** @type {Record<string, string>} The fingerprint of each part that the stage holds. */
  #has = {};
  /** @type {Values} Every change that is not yet part of the settled state. */
  #values = {};
  #settled = true;
  /** The request that is with Python. A drag has one at a time, so that no backlog builds. */
  #awaited = "";
  #hasMore = false;
  /** @type {Record<string, string> | undefined} The settled state, where a link holds it. */
  #query;
  /** @type {string[]} Settings that change what others mean, and so share a request with none. */
  #unmergeable = [];
  /** @type {[Values, boolean][]} The inputs that wait because of one. */
  #waiting = [];

  /**
   * @param {(request: {id: string}) => void} send
   * @param {(message: Message & {warnings?: string[]}) => void} show
   */
  constructor(send, show) {
    this.send = send;
    this.show = show;
  }

  /** Whether every input has ended and been answered. */
  get isIdle() {
    return !this.#awaited && this.#settled;
  }

  get query() {
    return this.#query;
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
    // Settings that the host keeps are sent at once, since the rest of its page may read them next.
    if (!this.#awaited || (settled && !this.#query)) this.#sendRequest();
  }

  /** Ask again, after something has changed on the host. */
  refresh() {
    this.#hasMore = true;
    if (!this.#awaited) this.#sendRequest();
  }

  /** @param {Record<string, string>} query A link to show, in place of any inputs in progress. */
  open(query) {
    this.cancel();
    this.#query = query;
    this.#sendRequest();
  }

  /** Forget the inputs in progress. */
  cancel() {
    this.#values = {};
    this.#waiting = [];
    this.#awaited = "";
    this.#hasMore = false;
    this.#settled = true;
  }

  /** @param {string} id */
  awaits(id) {
    return id === this.#awaited;
  }

  /** @param {string} json An answer, or a message that the host sent of its own accord. */
  receive(json) {
    const answer = decode(json);
    const isFirst = !("replay" in this.#has);
    if (isFirst || (answer.answers ? this.awaits(answer.answers) : this.isIdle)) this.#take(answer);
  }

  close() {
    if (this.#hasMore && this.#settled) this.#sendRequest();
    this.cancel();
    this.show = this.send = () => {};
  }

  /** @param {Answer} answer */
  #take({ answers, prints, restarts, unmergeable_inputs, ...forStage }) {
    /** @type {Record<string, any>} */
    const message = forStage;
    this.#unmergeable = unmergeable_inputs;
    this.#awaited = "";
    if (message.file) delete this.#values.offline;
    const parts = ["scene", "motion"].filter((part) => part in prints);
    for (const part of parts) if (prints[part] === this.#has[part]) message[part] = null;
    const isWhole = parts.every((part) => message[part] || prints[part] === this.#has[part]);
    message.replay = restarts || prints.replay !== this.#has.replay;
    const isLatest = !this.#hasMore;
    if (isLatest && this.#settled) {
      this.#values = {};
      this.#query = message.link?.query;
    }
    if (isWhole) this.#has = prints;
    if (this.#hasMore || !isWhole) this.#sendRequest();
    // An answer to an earlier input must not move a slider back from under the pointer.
    const isBehind = !isLatest || this.#waiting.length > 0;
    if (!this.#awaited) for (const input of this.#waiting.splice(0)) this.input(...input);
    if (isWhole) this.show({ ...message, isBehind });
  }

  #sendRequest() {
    // Random, since two views of one notebook widget each get the other's answers too.
    this.#awaited = Math.random().toString(36).slice(2);
    this.#hasMore = false;
    /** @type {Request} */
    const request = {
      id: this.#awaited,
      number: ++requests,
      values: { ...this.#values },
      settled: this.#settled,
      has: this.#has,
      query: this.#query ?? null,
    };
    this.send(request);
  }
}
