// Paints the lines, round markers and arrows of Plotly traces on a canvas, as Plotly would.

/** @import {Json} from "../payload.js" */
/** @import {Projection} from "./plotly-internals.js" */

/** In 3D, Plotly draws a line at half its stated width, and a marker above its stated size. */
const SCALE_3D = { line: 0.5, marker: 1.55 };
/** Points nearer than this share of every axis are drawn as one. It is about half a pixel. */
const LEAST_GAP = 1e-3;

/**
 * A trace's points in linear units. Most steps of a long run are far smaller than a pixel, and
 * are skipped here, before they are projected.
 * @param {Json} trace
 * @param {Projection} projection
 */
function pointsOf(trace, { ranges, linear }) {
  const columns = [trace.x, trace.y, trace.z].slice(0, ranges.length);
  const gaps = ranges.map(([low, high]) => LEAST_GAP * Math.abs(high - low));
  const points = [];
  let last = columns.map(() => Number.NaN);
  for (let i = 0; i < trace.x.length; i++) {
    let isNear = i < trace.x.length - 1;
    for (let axis = 0; isNear && axis < columns.length; axis++) {
      isNear = Math.abs(linear(axis, columns[axis][i]) - last[axis]) < gaps[axis];
    }
    if (isNear) continue;
    last = columns.map((column, axis) => linear(axis, column[i] ?? Number.NaN));
    points.push(last);
  }
  return points;
}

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
 * @param {Json} trace
 * @param {Projection} projection
 */
function paintLine(context, points, { line, meta }, { ranges, toPixel }) {
  const dash = meta?.dash ?? line.dash;
  context.beginPath();
  /** @type {number[] | null} */
  let pen = null;
  /** @type {number[] | null} The pixel of the last point, if its segment reached it. */
  let reached = null;
  for (let i = 1; i < points.length; i++) {
    const [a, b] = [points[i - 1], points[i]];
    const part = visiblePart(a, b, ranges);
    const at = (/** @type {number} */ share) =>
      toPixel(share === 1 ? b : a.map((v, axis) => v + (b[axis] - v) * share));
    if (part && !reached) {
      pen = at(part[0]);
      context.moveTo(pen[0], pen[1]);
    }
    const to = part && at(part[1]);
    reached = part?.[1] === 1 ? to : null;
    if (!to || (pen && Math.hypot(to[0] - pen[0], to[1] - pen[1]) < 0.9)) continue;
    context.lineTo(to[0], to[1]);
    pen = to;
  }
  context.lineJoin = "bevel";
  context.lineWidth = line.width * (ranges.length === 3 ? SCALE_3D.line : 1);
  context.strokeStyle = line.color;
  context.setLineDash(dash ? dash.split(",").map(Number.parseFloat) : []);
  context.stroke();
  context.setLineDash([]);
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
  const radius = (marker.size / 2) * (ranges.length === 3 ? SCALE_3D.marker : 1);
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
 * The head on the second of two points.
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} points
 * @param {Json} marker
 * @param {Projection} projection
 */
function paintArrowhead(context, points, { size, color }, { toPixel }) {
  const [[x0, y0], [x, y]] = points.map(toPixel);
  if (!Number.isFinite(x0 + y0 + x + y)) return;
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(y - y0, x - x0));
  context.fillStyle = color;
  context.fill(new Path2D(`M0 0L${-size[1]} ${size[1] / 2}v${-size[1]}Z`));
  context.restore();
}

/**
 * A square on each upright segment. Only a canvas knows how wide in pixels that is.
 * @param {CanvasRenderingContext2D} context
 * @param {Json} trace
 * @param {Projection} projection
 */
function paintSquares(context, { x, y, line }, { toPixel }) {
  context.fillStyle = line.color;
  for (let i = 0; i + 1 < x.length; i += 3) {
    const [[left, from], [, to]] = [toPixel([x[i], y[i]]), toPixel([x[i], y[i + 1]])];
    context.fillRect(left, from, from - to, to - from);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Json[]} traces
 * @param {Projection} projection
 */
export function paint(context, traces, projection) {
  const [left, top, width, height] = projection.box;
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  for (const trace of traces) {
    context.globalAlpha = trace.opacity ?? 1;
    if (trace.meta === "squares") {
      paintSquares(context, trace, projection);
      continue;
    }
    const points = pointsOf(trace, projection);
    if (trace.mode.includes("lines")) paintLine(context, points, trace, projection);
    if (!trace.mode.includes("markers")) continue;
    const paintEach = trace.marker.symbol === "arrow" ? paintArrowhead : paintMarkers;
    paintEach(context, points, trace.marker, projection);
  }
}
