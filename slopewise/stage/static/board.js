// A board: charts in which nothing moves.

import { Charts } from "./charts/charts.js";
import { onSystemThemeChange } from "./charts/theme.js";
import { element } from "./dom.js";

/** @import {Message, OnInput} from "./payload.js" */

/**
 * Put a board in `parent`. The page must have loaded plotly.js.
 * @param {HTMLElement} parent
 * @param {Message} first
 * @param {OnInput} [onInput]
 */
export function mountBoard(parent, first, onInput) {
  const root = parent.appendChild(
    element("div", { class: "sw-root sw-board", "data-testid": "board" }),
  );
  const charts = new Charts(root, onInput);
  root.append(charts.element);
  const lifetime = new AbortController();
  onSystemThemeChange(() => charts.show(null), lifetime.signal);
  const board = {
    /** @param {Message} message */
    update({ scene, replay }) {
      if (replay) for (const chart of charts.all) chart.plot.forgetZoom();
      if (scene) {
        const heights = scene.map(({ layout }) => layout.height ?? 0);
        charts.element.style.setProperty(
          "--row",
          heights.some(Boolean) ? `${Math.max(...heights)}px` : "",
        );
        charts.arrange(scene);
      }
      charts.show(null);
    },
    unmount() {
      lifetime.abort();
      charts.remove();
      root.remove();
    },
  };
  board.update(first);
  return board;
}
