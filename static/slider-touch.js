// Keeps a touch that scrolls the page from changing a slider. Browsers move a range input's thumb
// to the finger before they decide whether the touch is a scroll.
"use strict";

{
  /** The distance, in CSS pixels, after which a touch is classified as a drag or a scroll. */
  const TOUCH_SLOP_PX = 8;
  /** A tap this soon after a scroll event only stops the scroll's momentum. */
  const MOMENTUM_INTERVAL_MS = 100;

  /**
   * The touch in progress on a slider, until it is classified as a drag or a tap.
   * @type {{ slider: HTMLInputElement, start: PointerEvent, initialValue: string, suppressedValue: string, isTap: boolean, isScroll: boolean } | undefined}
   */
  let pendingTouch;
  /** Whether the previous touch became a scroll. */
  let hasTouchScrolled = false;
  let lastScrollMs = -Infinity;

  /** @param {PointerEvent} start */
  const beginTouch = (start) => {
    const { target: slider, pointerType, isPrimary, timeStamp } = start;
    if (!isPrimary) return;
    const isTap = !hasTouchScrolled || timeStamp - lastScrollMs > MOMENTUM_INTERVAL_MS;
    [pendingTouch, hasTouchScrolled] = [undefined, false];
    if (pointerType !== "touch" || !(slider instanceof HTMLInputElement) || slider.type !== "range") return;
    pendingTouch = { slider, start, initialValue: slider.value, suppressedValue: slider.value, isTap, isScroll: false };
  };

  /** @param {PointerEvent} event */
  const classifyMove = ({ isPrimary, clientX, clientY }) => {
    if (!pendingTouch || pendingTouch.isScroll || !isPrimary) return;
    const [distanceX, distanceY] = [Math.abs(clientX - pendingTouch.start.clientX), Math.abs(clientY - pendingTouch.start.clientY)];
    if (Math.hypot(distanceX, distanceY) < TOUCH_SLOP_PX) return;
    if (distanceX > distanceY) pendingTouch = undefined;
    else pendingTouch.isScroll = true;
  };

  /** @param {Event} event */
  const suppressChange = (event) => {
    if (!pendingTouch || event.target !== pendingTouch.slider || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (event.type === "input") pendingTouch.suppressedValue = pendingTouch.slider.value;
    pendingTouch.slider.value = pendingTouch.initialValue;
  };

  /** Applies the suppressed value of a tap. A scroll ends in `pointercancel` instead. */
  const applyTap = () => {
    if (!pendingTouch?.isTap || pendingTouch.isScroll) return;
    const { slider, initialValue, suppressedValue } = pendingTouch;
    pendingTouch = undefined;
    if (suppressedValue === initialValue) return;
    slider.value = suppressedValue;
    for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name, { bubbles: true }));
  };

  /** Waits for the `change` event, which follows `touchend`. */
  const endTouch = () => {
    const endedTouch = pendingTouch;
    setTimeout(() => {
      if (pendingTouch === endedTouch) pendingTouch = undefined;
    });
  };

  addEventListener("pointercancel", () => (hasTouchScrolled = true), true);
  addEventListener("scroll", (event) => (lastScrollMs = event.timeStamp));
  addEventListener("pointerdown", beginTouch, true);
  addEventListener("pointermove", classifyMove, true);
  addEventListener("pointerup", applyTap, true);
  for (const name of ["input", "change"]) addEventListener(name, suppressChange, true);
  for (const name of ["touchend", "touchcancel"]) addEventListener(name, endTouch, true);
}
