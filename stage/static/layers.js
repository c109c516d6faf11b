// A layer at one moment is a Plotly trace. The canvas and Plotly draw that same trace.

/** @import {Json, Motion, Prediction, Track} from "./payload.js" */

/**
 * @param {number} from
 * @param {number | undefined} to
 * @param {number} share
 */
export function glide(from, to, share) {
  return share > 0 && to !== undefined ? from + (to - from) * share : from;
}

/**
 * @param {Float64Array | string[]} column
 * @param {Track["span"]} span
 * @param {number} position
 */
function spanOf(column, span, position) {
  const frame = Math.floor(position);
  const [here, next] = [column[frame], column[frame + 1]];
  const now = typeof here === "string" ? here : glide(here, Number(next ?? here), position - frame);
  if (span === "first") return [column[0]];
  if (span === "now") return [now];
  if (span === "ahead") return [now, ...column.slice(frame + 1)];
  return [...column.slice(0, Math.ceil(position)), now];
}

/**
 * @param {Prediction} layer
 * @param {Motion} motion
 * @param {number} position
 * @returns {Json}
 */
function predicted({ trace, basis, observed }, { coefficients }, position) {
  const frame = Math.floor(position);
  const next = coefficients[frame + 1];
  const now = coefficients[frame].map((value, i) => glide(value, next?.[i], position - frame));
  const values = basis.map((row) => row.reduce((sum, entry, i) => sum + entry * now[i], 0));
  if (!observed) return { [trace.y ? "z" : "y"]: values };
  const [x, y] = [0, 1].map(() => new Float64Array(3 * values.length).fill(Number.NaN));
  values.forEach((value, i) => {
    x[3 * i] = x[3 * i + 1] = trace.x[i];
    y[3 * i] = observed[i];
    y[3 * i + 1] = value;
  });
  return { x, y };
}

/**
 * @param {Track | Prediction} layer
 * @param {Motion} motion
 * @param {number} position A frame, with a fraction between two of them.
 * @returns {Json}
 */
export function traceAt(layer, motion, position) {
  if ("basis" in layer) return { ...layer.trace, ...predicted(layer, motion, position) };
  const trace = { ...layer.trace };
  for (const [attribute, name] of Object.entries(layer.columns)) {
    trace[attribute] = spanOf(motion.columns[name], layer.span, position);
  }
  return trace;
}

/**
 * A layer with nothing to draw. Plotly is quicker when the number of traces stays the same.
 * @param {Track | Prediction} layer
 * @returns {Json}
 */
export function emptyTrace({ trace }) {
  return { ...trace, x: [null], y: [null], ...(trace.type === "scatter3d" && { z: [null] }) };
}
