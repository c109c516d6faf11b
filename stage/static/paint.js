// Paints the lines and round markers of Plotly traces on a canvas, as Plotly would.

/** @import {Json} from "./payload.js" */
/** @import {Projection} from "./plotly-internals.js" */

/** In 3D, Plotly draws a line at half its stated width, and a marker above its stated size. */
const SOLID_SCALE = { line: 0.5, marker: 1.55 };

/**
 * The shares of the way from a to b at which a segment enters and leaves the axes' ranges.
 * @param {number[]} a
 * @param {number[]} b
 * @param {number[][]} ranges
 * @returns {number[] | null} Null where it misses them, or an end is a gap.
 */
function visiblePart(a, b, ranges) {
  let [enter, leave] = [0, 1];
  for (let axis = 0; axis < ranges.length; axis++) {
    const first = (ranges[axis][0] - a[axis]) / (b[axis] - a[axis]);
    const second = (ranges[axis][1] - a[axis]) / (b[axis] - a[axis]);
    enter = Math.max(enter, Math.min(first, second));
    leave = Math.min(leave, Math.max(first, second));
  }
  return enter <= leave ? [enter, leave] : null;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} points
 * @param {Json} line
 * @param {Projection} projection
 */
function paintLine(context, points, line, { ranges, toPixel }) {
  context.beginPath();
  /** @type {number[] | null} */
  let pen = null;
  for (let i = 1; i < points.length; i++) {
    const [a, b] = [points[i - 1], points[i]];
    const part = visiblePart(a, b, ranges);
    if (!part) continue;
    const [from, to] = part.map((share) => toPixel(a.map((v, axis) => v + (b[axis] - v) * share)));
    if (!pen || Math.hypot(from[0] - pen[0], from[1] - pen[1]) > 1) {
      context.moveTo(from[0], from[1]);
      pen = from;
    }
    // Most steps of a long run are far smaller than a pixel.
    if (Math.hypot(to[0] - pen[0], to[1] - pen[1]) < 0.9) continue;
    context.lineTo(to[0], to[1]);
    pen = to;
  }
  context.lineJoin = "bevel";
  context.lineWidth = line.width * (ranges.length === 3 ? SOLID_SCALE.line : 1);
  context.strokeStyle = line.color;
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} points
 * @param {Json} marker
 * @param {Projection} projection
 */
function paintMarkers(context, points, marker, { ranges, toPixel }) {
  context.fillStyle = marker.color;
  context.strokeStyle = marker.line?.color;
  context.lineWidth = marker.line?.width;
  const radius = (marker.size / 2) * (ranges.length === 3 ? SOLID_SCALE.marker : 1);
  let last = [Number.POSITIVE_INFINITY, 0];
  for (const point of points) {
    if (!point.every((v, axis) => (v - ranges[axis][0]) * (ranges[axis][1] - v) >= 0)) continue;
    const pixel = toPixel(point);
    if (Math.hypot(pixel[0] - last[0], pixel[1] - last[1]) < 1) continue;
    last = pixel;
    context.beginPath();
    context.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
    context.fill();
    if (marker.line) context.stroke();
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Json[]} traces
 * @param {Projection} projection
 */
export function paint(canvas, traces, projection) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [left, top, width, height] = projection.box;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.rect(left, top, width, height);
  context.clip();
  for (const trace of traces) {
    const columns = [trace.x, trace.y, trace.z].slice(0, projection.ranges.length);
    const points = Array.from(trace.x, (_, i) =>
      columns.map((column, axis) => projection.linear(axis, column[i])),
    );
    context.globalAlpha = trace.opacity ?? 1;
    if (trace.mode.includes("lines")) paintLine(context, points, trace.line, projection);
    if (trace.mode.includes("markers")) paintMarkers(context, points, trace.marker, projection);
  }
}
