// Presenter mode: the stage fills the screen, with large type and thick lines.

import { element } from "../dom.js";

export class Presenter {
  button = element("button", { type: "button", title: "Present (F)" }, "Present");

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(root, onChange, signal) {
    this.root = root;
    this.onChange = onChange;
    this.button.onclick = () => this.toggle();
    const follow = () => document.fullscreenElement || this.set(false);
    document.addEventListener("fullscreenchange", follow, { signal });
  }

  get isOn() {
    return this.root.classList.contains("sw-presenting");
  }

  toggle() {
    this.set(!this.isOn);
  }

  /** @param {boolean} isOn */
  set(isOn) {
    if (isOn === this.isOn) return;
    this.root.classList.toggle("sw-presenting", isOn);
    this.button.textContent = isOn ? "Exit" : "Present";
    // Where a browser has no full screen, as on a phone, the stage still fills its window.
    if (isOn) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.onChange();
  }
}
