// What Python sends. `stage/payload.py` says what each field means.

/** @typedef {Record<string, any>} Json A part of a Plotly figure. */
/** @typedef {Record<string, number | string | boolean>} Values */
/** @typedef {(values: Values, settled: boolean) => void} OnInput `settled` is false in mid-drag. */

/**
 * @typedef {object} Track
 * @property {Json} trace
 * @property {Record<string, string | string[]>} columns
 * @property {"first" | "behind" | "now" | "ahead"} span
 */
/** @typedef {{trace: Json, basis: Float64Array[], observed: Float64Array | null, coefficients: string}} Prediction */
/** @typedef {{trace: Json, points: string[], lit: string}} Spotlight */
/** @typedef {Track | Prediction | Spotlight} Layer */
/** @typedef {{label: string, shape: string, colour: string, dash: string}} Key */
/** @typedef {{label: string, columns: [string, string], settings: [string, string]}} HandleSpec */
/** @typedef {{ids: Float64Array, x: Float64Array, y: Float64Array, next: number}} Points */
/**
 * @typedef {object} ChartSpec
 * @property {string} name
 * @property {string} title
 * @property {string} note
 * @property {Json[]} data
 * @property {Json} layout
 * @property {Layer[]} layers
 * @property {Key[]} legend
 * @property {HandleSpec[]} handles
 * @property {Points | null} points
 * @property {string[]} picks
 */

/** @typedef {{label: string, values: Values, key: Key | null, pressed: boolean | null}} Action */
/** @typedef {string | {column: string} | Action} Part */
/** @typedef {{lines: Part[][], header: string[], rows: Part[][], formulas: string[]}} ReadoutSpec */
/** @typedef {{verdict: string, sentence: string, action: Action | null, headline: string[]}} Outcome */
/**
 * @typedef {object} Motion
 * @property {Float64Array} steps
 * @property {Float64Array} seconds
 * @property {Record<string, any>} columns
 * @property {Record<string, Record<string, Json>>} axes
 * @property {ReadoutSpec} readout
 * @property {Outcome} outcome
 * @property {ReadoutSpec | null} sheet
 * @property {Record<string, Layer[]>} layers
 */

/** @typedef {{low: number, high: number, step: number, logarithmic: boolean, zones: [string, number][], mark: [string, number] | null}} Slider */
/**
 * @typedef {object} Control
 * @property {string} key
 * @property {string} label
 * @property {number | string | boolean} value
 * @property {string} place
 * @property {Slider | null} slider
 * @property {[string, string][]} options
 * @property {string} error
 * @property {string} hint
 * @property {Values | null} sets
 */

/** @typedef {{title: string, paragraphs: string[], choices: Action[], remark: string, tone: string, buttons: Action[], turns: (Values | null)[]}} PanelSpec */

/**
 * After the first message, a part that is left out stays as it was.
 * @typedef {object} Message
 * @property {ChartSpec[] | null} [scene]
 * @property {Motion | null} [motion]
 * @property {Control[] | null} [controls]
 * @property {PanelSpec | null} [panel]
 * @property {{query: Record<string, string>, note: string} | null} [link]
 * @property {{step: number | null, views: Record<string, number[]>, enlarged: string} | null} [pose]
 * @property {{name: string, text: string} | null} [file] To be saved.
 * @property {boolean} [isBehind] It answers an earlier input, so the controls keep their values.
 * @property {boolean} [plays] False where a replay waits at the start.
 * @property {boolean} [replay] Play from the start with no zoom, as a new stage does.
 */

/** @param {{float64?: string, uint16?: string, shape: number[]}} packed */
function unpack({ float64, uint16, shape }) {
  const text = atob(float64 ?? uint16 ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new (uint16 === undefined ? Float64Array : Uint16Array)(bytes.buffer);
  if (shape.length === 1) return flat;
  const [rows, width] = shape;
  return Array.from({ length: rows }, (_, row) => flat.subarray(row * width, (row + 1) * width));
}

/**
 * A reviver would be called for every text of every column, and take several times as long.
 * @param {any} value
 * @returns {any}
 */
function unpacked(value) {
  if (typeof value !== "object" || !value) return value;
  if (Array.isArray(value.shape)) return unpack(value);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof value[key] === "object") value[key] = unpacked(value[key]);
  }
  return value;
}

/** @param {string} json */
export function decode(json) {
  return unpacked(JSON.parse(json));
}
