// Runs inside an output's frame. It shows the stage, and follows the notebook's theme.

import { mountBoard } from "../stage/static/board.js";
import { decode } from "../stage/static/payload.js";
import { mount } from "../stage/static/stage.js";

/** Null where a viewer puts the notebook in a sandbox. The frame then keeps its first height. */
const frame = /** @type {HTMLIFrameElement | null} */ (window.frameElement);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {ReturnType<typeof mount | typeof mountBoard> | undefined} */
let stage;

/** Each notebook program names its themes in its own way, but a dark one has light text. */
function followTheme() {
  if (!frame) return;
  const [red, green, blue] = (getComputedStyle(frame).color.match(/[\d.]+/g) ?? []).map(Number);
  const scheme = red + green + blue > 3 * 128 ? "dark" : "light";
  // A frame is transparent only if both sides have the same scheme.
  frame.style.colorScheme = document.documentElement.style.colorScheme = scheme;
  stage?.update({});
}

function fitHeight() {
  // It has none while its cell is hidden, or while the stage fills the screen.
  if (frame && main.offsetHeight) frame.height = String(main.offsetHeight + 1);
}

followTheme();
if (frame) {
  const themes = new MutationObserver(followTheme);
  themes.observe(frame.ownerDocument.body, { attributes: true });
  addEventListener("pagehide", () => themes.disconnect());
}
new ResizeObserver(() => requestAnimationFrame(fitHeight)).observe(main);

const message = decode(document.querySelector("script.message")?.textContent ?? "");
stage = (message.motion ? mount : mountBoard)(main, message);
