// Turning, panning and zooming a chart from the keyboard.

/** @import {Json} from "../payload.js" */

/** @type {Record<string, number[]>} Across, up and closer. */
const MOVES = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  z: [0, 0, 1],
  x: [0, 0, -1],
};
const [SHARE, ANGLE, CLOSER] = [0.1, 0.15, 0.8];

/** @param {KeyboardEvent} event The arrows move the view only with Shift. Alone, they step. */
export function moveOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  return ctrlKey || metaKey || altKey || key.startsWith("Arrow") !== shiftKey
    ? undefined
    : MOVES[key];
}

/**
 * @param {number[]} range
 * @param {number} along
 * @param {number} closer
 */
export function panned([low, high], along, closer) {
  const middle = (low + high) / 2 + along * SHARE * (high - low);
  return [-1, 1].map((side) => middle + (side * (high - low) * CLOSER ** closer) / 2);
}

/**
 * @param {Json} camera
 * @param {number[]} move
 */
export function turned({ eye, center, ...rest }, [across, up, closer]) {
  const [x, y, z] = ["x", "y", "z"].map((axis) => eye[axis] - center[axis]);
  const distance = Math.hypot(x, y, z) * CLOSER ** closer;
  const around = Math.atan2(y, x) + across * ANGLE;
  const height = Math.min(Math.max(Math.atan2(z, Math.hypot(x, y)) + up * ANGLE, -1.5), 1.5);
  const flat = distance * Math.cos(height);
  const moved = {
    x: center.x + flat * Math.cos(around),
    y: center.y + flat * Math.sin(around),
    z: center.z + distance * Math.sin(height),
  };
  return { ...rest, center, eye: moved };
}
