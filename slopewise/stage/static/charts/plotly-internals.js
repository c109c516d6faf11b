// Every use of a name that is private to plotly.js. The browser tests check each against Plotly's
// own drawing.

/**
 * How a chart now maps data to its pixels.
 * @typedef {object} Projection
 * @property {number[][]} ranges Each axis from its first end to its second, in linear units.
 * @property {(axis: number, value: number) => number} linear Takes the logarithm on a log axis.
 * @property {(point: number[]) => number[]} toPixel From linear units.
 * @property {number[]} box Left, top, width and height of the plot area.
 */

/**
 * @param {any} layout
 * @returns {Projection}
 */
function flatProjection({ xaxis, yaxis }) {
  const axes = [xaxis, yaxis];
  const [[x0, x1], [y0, y1]] = axes.map((axis) => axis.range);
  const [left, top, width, height] = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
  return {
    ranges: axes.map((axis) => axis.range),
    linear: (axis, value) => (axes[axis].type === "log" ? Math.log10(value) : value),
    toPixel: ([x, y]) => [
      left + (width * (x - x0)) / (x1 - x0),
      top + (height * (y1 - y)) / (y1 - y0),
    ],
    box: [left, top, width, height],
  };
}

/**
 * @param {number[]} m A 4 x 4 matrix, by columns.
 * @param {number[]} v
 */
function transform(m, v) {
  return [0, 1, 2, 3].map(
    (i) => m[i] * v[0] + m[4 + i] * v[1] + m[8 + i] * v[2] + m[12 + i] * v[3],
  );
}

/**
 * @param {any} layout
 * @returns {Projection | null}
 */
function solidProjection({ scene, _size: { l, t, w, h } }) {
  const { glplot, dataScale } = scene._scene ?? {};
  if (!glplot) return null;
  const { projection, view, model } = glplot.cameraParams;
  return {
    ranges: [scene.xaxis, scene.yaxis, scene.zaxis].map((axis) => axis.range),
    linear: (_, value) => value,
    toPixel: (point) => {
      const scaled = [...point.map((value, axis) => value * dataScale[axis]), 1];
      const [x, y, , depth] = transform(projection, transform(view, transform(model, scaled)));
      if (depth <= 0) return [Number.NaN, Number.NaN];
      return [l + (w * (1 + x / depth)) / 2, t + (h * (1 - y / depth)) / 2];
    },
    box: [l, t, w, h],
  };
}

/**
 * @param {any} plot
 * @returns {Projection | null} Null until it is drawn, and for 3D without WebGL.
 */
export function projectionOf(plot) {
  const layout = plot._fullLayout;
  if (!layout) return null;
  return layout.scene ? solidProjection(layout) : flatProjection(layout);
}

/**
 * The 3D camera as it is now. Plotly writes it to the layout only when a drag ends.
 * @param {any} plot
 */
export function cameraOf(plot) {
  const scene = plot._fullLayout?.scene?._scene;
  return scene?.glplot ? scene.getCamera() : undefined;
}

/**
 * The canvas of a 3D chart, which keeps its picture between frames.
 * @param {any} plot
 * @returns {HTMLCanvasElement | undefined}
 */
export function solidCanvasOf(plot) {
  return plot._fullLayout?.scene?._scene?.glplot?.canvas;
}

/**
 * Hide or show the traces from this index on, with their hover labels, without redrawing the rest.
 * @param {any} plot
 * @param {number} first
 * @param {boolean} shown
 */
export function showTraces(plot, first, shown) {
  const scene = plot._fullLayout?.scene?._scene;
  for (const trace of plot._fullData?.slice(first) ?? []) {
    const drawn = scene?.traces[trace.uid];
    for (const object of [drawn?.linePlot, drawn?.scatterPlot]) {
      if (object && shown) scene.glplot.add(object);
      else if (object) scene.glplot.remove(object);
    }
    for (const node of plot.querySelectorAll(`.scatterlayer .trace${trace.uid}`)) {
      node.style.display = shown ? "" : "none";
    }
    trace.visible = shown;
  }
}

/** @type {boolean | undefined} */
let webGl;

/** Without it, Plotly would draw a message of its own that links to another site. */
export function hasWebGl() {
  if (webGl === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    webGl = Boolean(context);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return webGl;
}

/**
 * WebGL puts off its work until the picture is needed, even after a flush. Copying one pixel is
 * such a need, and the work then goes on in another process while this one draws the flat charts.
 * @param {WebGLRenderingContext} gl
 */
function startDrawing(gl) {
  const [bound, pixel] = [gl.getParameter(gl.TEXTURE_BINDING_2D), gl.createTexture()];
  gl.bindTexture(gl.TEXTURE_2D, pixel);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 1, 1, 0);
  gl.flush();
  gl.bindTexture(gl.TEXTURE_2D, bound);
  gl.deleteTexture(pixel);
}

/**
 * While it updates a 3D chart, Plotly renders it twice and then a third time for hover, on a mesh
 * that it has refined fourfold. This renders it once, and for hover only if that is wanted.
 * @param {any} plot
 * @param {boolean} withHover
 * @param {() => void} update
 */
export function renderOnce(plot, withHover, update) {
  const scene = plot._fullLayout?.scene?._scene;
  if (!scene?.glplot) return update();
  for (const trace of Object.values(scene.traces)) {
    if (!trace.surface) continue;
    trace.estimateScale = () => 1;
    if (withHover) delete trace.surface.drawPick;
    else trace.surface.drawPick = () => {};
  }
  // New ticks would otherwise have the grid's shader compiled again.
  const grid = scene.glplot.axes._lines;
  if (grid) grid.shader.dispose = () => {};
  const { redraw } = scene.glplot;
  scene.glplot.redraw = () => {};
  try {
    update();
  } finally {
    scene.glplot.redraw = redraw;
  }
  scene.glplot.redraw();
  startDrawing(scene.glplot.gl);
}

/**
 * Plotly leaves a purged chart's WebGL context to the garbage collector, and a browser allows few.
 * @param {any} plot
 * @param {() => void} purge
 */
export function releasing(plot, purge) {
  const context = plot._fullLayout?.scene?._scene?.glplot?.gl;
  purge();
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}
