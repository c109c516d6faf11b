// Keeps time: where in a run the playback is, and whether it is moving.

import { interpolate } from "../charts/layers.js";

/** @import {Motion} from "../payload.js" */

/**
 * The index of the last entry that is at most `value`, in a sorted list.
 * @param {Float64Array} sorted
 * @param {number} value
 */
function indexAt(sorted, value) {
  return Math.max(
    sorted.findLastIndex((entry) => entry <= value),
    0,
  );
}

export class Player {
  /** A frame of the motion, with a fraction between it and the next. */
  position = 0;
  playing = false;
  speed = 1;

  /**
   * @param {Motion} motion
   * @param {() => void} onChange Called for every change but the passing of time.
   */
  constructor(motion, onChange) {
    this.motion = motion;
    this.onChange = onChange;
  }

  /** Play from the start or, for someone who has asked for less motion, show the end. */
  open() {
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.position = this.playing ? 0 : this.lastFrame;
  }

  get frame() {
    return Math.floor(this.position);
  }

  get lastFrame() {
    return this.motion.steps.length - 1;
  }

  get step() {
    return this.motion.steps[this.frame];
  }

  /**
   * Change the run and keep the place: the same step, or the end if it was at the end.
   * @param {Motion} motion
   */
  load(motion) {
    const step =
      this.frame === this.lastFrame && !this.playing ? Number.POSITIVE_INFINITY : this.step;
    const fraction = this.position - this.frame;
    this.motion = motion;
    this.position = Math.min(indexAt(motion.steps, step) + fraction, this.lastFrame);
  }

  /** @param {number} elapsed Seconds since the last call. */
  advance(elapsed) {
    if (!this.playing) return;
    const { seconds } = this.motion;
    const before = interpolate(
      seconds[this.frame],
      seconds[this.frame + 1],
      this.position - this.frame,
    );
    const now = before + elapsed * this.speed;
    const frame = indexAt(seconds, now);
    this.playing = frame < this.lastFrame;
    this.position = frame;
    if (this.playing)
      this.position += (now - seconds[frame]) / (seconds[frame + 1] - seconds[frame]);
  }

  toggle() {
    if (this.playing) this.pauseAt(this.frame);
    else this.playFrom(this.frame === this.lastFrame ? 0 : this.frame);
  }

  /** @param {number} frame */
  playFrom(frame) {
    this.position = frame;
    this.playing = true;
    this.onChange();
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.position = Math.min(Math.max(frame, 0), this.lastFrame);
    this.playing = false;
    this.onChange();
  }

  /**
   * A long run is thinned, so this goes to the nearest frame in the direction that the user moved.
   * @param {number} step
   */
  seek(step) {
    const frame = indexAt(this.motion.steps, step);
    this.pauseAt(step > this.step && frame === this.frame ? frame + 1 : frame);
  }
}
