// One view of a widget: a frame, and its channel to the kernel. `screen_widget.py` is the other half.

/**
 * What the kernel sends to every view, about the request of one.
 * @typedef {object} Reply
 * @property {string} id
 * @property {string} [page] The frame's source.
 * @property {string} [answer]
 * @property {string} [failure]
 * @property {Record<string, string>} [query] The link, if the request changed it.
 */
/**
 * The frame's script finds this on its element, and sets `onReply`.
 * @typedef {object} Channel
 * @property {(request: {id: string, wants?: string}) => void} send
 * @property {(reply: Reply, isOwn: boolean) => void} onReply
 */
/**
 * @typedef {object} Model
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (reply: Reply) => void) => void} on
 */

const WAITING = "Waiting for the kernel. If it has been restarted, run this cell again.";
const MILLISECONDS_BEFORE_NOTICE = 3000;
/** It lies over the stage, so that no slider moves under the pointer. */
const NOTICE_STYLE =
  "position: absolute; top: 0; right: 0; padding: 6px 12px; border-radius: 8px;" +
  "background: #ffc247; color: #1b2230";

/** @param {{model: Model, el: HTMLElement}} view */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), {
    title: "Slopewise",
    height: 620,
  });
  const notice = Object.assign(document.createElement("div"), { role: "status", hidden: true });
  frame.style.cssText = "display: block; width: 100%; border: 0";
  notice.style.cssText = NOTICE_STYLE;
  el.style.position = "relative";
  el.append(frame, notice);

  let awaited = "";
  let timer = 0;
  const notify = (text = "") => Object.assign(notice, { textContent: text, hidden: !text });
  /** @type {Channel} */
  const channel = {
    send(request) {
      awaited = request.id;
      clearTimeout(timer);
      timer = setTimeout(() => notify(WAITING), MILLISECONDS_BEFORE_NOTICE);
      try {
        model.send(request);
      } catch {
        // A restart of the kernel has closed the channel.
        notify(WAITING);
      }
    },
    onReply() {},
  };
  Object.assign(frame, { channel });
  model.on("msg:custom", (reply) => {
    const isOwn = reply.id === awaited;
    if (isOwn) {
      clearTimeout(timer);
      notify(reply.failure);
    }
    if (isOwn && reply.page) frame.srcdoc = reply.page;
    else channel.onReply(reply, isOwn);
  });
  channel.send({ id: String(Math.random()), wants: "page" });
  return () => clearTimeout(timer);
}

export default { render };
