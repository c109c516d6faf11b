// What Python sends. `stage/payload.py` says what each field means.

/** @typedef {Record<string, any>} Json A part of a Plotly figure. */
/** @typedef {Record<string, number | string | boolean>} Values */
/** @typedef {(values: Values, settled: boolean) => void} OnInput `settled` is false in mid-drag. */

/**
 * @typedef {object} Track
 * @property {Json} trace
 * @property {Record<string, string>} columns
 * @property {"first" | "behind" | "now" | "ahead"} span
 */
/** @typedef {{trace: Json, basis: Float64Array[], observed: Float64Array | null}} Prediction */
/** @typedef {{label: string, columns: [string, string], settings: [string, string]}} HandleSpec */
/**
 * @typedef {object} ChartSpec
 * @property {string} name
 * @property {string} title
 * @property {string} note
 * @property {Json[]} data
 * @property {Json} layout
 * @property {(Track | Prediction)[]} layers
 * @property {{label: string, shape: string, colour: string}[]} legend
 * @property {HandleSpec | null} handle
 * @property {string[]} picks
 */

/** @typedef {string | {column: string}} Part */
/** @typedef {{lines: Part[][], header: string[], rows: Part[][], formulas: string[]}} ReadoutSpec */
/** @typedef {{verdict: string, sentence: string, action: {label: string, values: Values} | null, headline: string[]}} Outcome */
/**
 * @typedef {object} Motion
 * @property {Float64Array} steps
 * @property {Float64Array} seconds
 * @property {Float64Array[]} coefficients
 * @property {Record<string, Float64Array | string[]>} columns
 * @property {Record<string, Record<string, Json>>} axes
 * @property {ReadoutSpec} readout
 * @property {Outcome} outcome
 */

/** @typedef {{low: number, high: number, step: number, logarithmic: boolean}} Slider */
/**
 * @typedef {object} Control
 * @property {string} key
 * @property {string} label
 * @property {number | string | boolean} value
 * @property {string} place
 * @property {Slider | null} slider
 * @property {[string, string][]} options
 * @property {string} error
 */

/**
 * After the first message, a part that is left out stays as it was.
 * @typedef {object} Message
 * @property {ChartSpec[] | null} [scene]
 * @property {Motion | null} [motion]
 * @property {Control[] | null} [controls]
 * @property {boolean} [replay] Play from the start with no zoom, as a new stage does.
 */

/** @param {{float64: string, shape: number[]}} packed */
function unpack({ float64, shape }) {
  const text = atob(float64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new Float64Array(bytes.buffer);
  if (shape.length === 1) return flat;
  const [rows, width] = shape;
  return Array.from({ length: rows }, (_, row) => flat.subarray(row * width, (row + 1) * width));
}

/**
 * @param {string} json
 * @returns {any}
 */
export function decode(json) {
  return JSON.parse(json, (_, value) => (value?.float64 === undefined ? value : unpack(value)));
}
