// Slider drag benchmark, shared by the app and the peers.
import { fireEvent, getPaintCount, getPlot } from "./controls.js";
import { measureDuration, waitForFrame, waitUntilIdle } from "./waiting.js";

const WARM_UP_FRAMES = 2;
const MIN_FRAMES = 3;
const MAX_IDLE_FRAMES = 100;

/** Yields a triangle wave over the middle 30% of the slider's range. Consecutive values differ. */
function* generateSliderValues({ min, max, step }) {
  const [low, width] = [Number(min), max - min];
  const stride = Math.max(Number(step || 1), width / 100);
  const strideCount = Math.max(1, Math.floor((0.3 * width) / stride));
  for (let count = 0; ; count++) yield low + 0.35 * width + stride * Math.abs((count % (2 * strideCount)) - strideCount);
}

/**
 * Calls `moveSlider` once per frame for about `durationMs`. Returns the mean frame time in ms.
 * A frame counts only after `chartElement` has been repainted and the result of `getScore` has changed.
 */
async function timeFrames(moveSlider, { chartElement, getScore, durationMs }) {
  let [firstCallback, secondCallback] = [waitForFrame(), waitForFrame()];
  const runStep = async () => {
    const [paintCount, previousScore] = [getPaintCount(chartElement), getScore()];
    moveSlider();
    // By this frame's second callback the page has requested its next frame, so it paints before the next move.
    await secondCallback;
    for (let frameCount = 0; frameCount < MAX_IDLE_FRAMES; frameCount++) {
      [firstCallback, secondCallback] = [waitForFrame(), waitForFrame()];
      await firstCallback;
      if (getPaintCount(chartElement) > paintCount && getScore() && getScore() !== previousScore) return;
    }
    throw new Error("A move of the slider did not both redraw the plot and change the MSE");
  };
  await firstCallback;
  for (let count = 0; count < WARM_UP_FRAMES; count++) await runStep();
  let [frameCount, total] = [0, 0];
  for (; total < durationMs || frameCount < MIN_FRAMES; frameCount++) total += await measureDuration(runStep);
  return total / frameCount;
}

export async function timeSliderDrag(slider, frameOptions) {
  // `pointerdown` restores the slider's default step, which can be coarser than the step for its current value.
  slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  await waitForFrame();
  const values = generateSliderValues(slider);
  const moveSlider = () => {
    const previousValue = slider.value;
    while (slider.value === previousValue) slider.value = values.next().value;
    fireEvent(slider, "input");
  };
  const meanFrameMs = await timeFrames(moveSlider, frameOptions);
  fireEvent(slider, "change");
  await waitUntilIdle();
  return meanFrameMs;
}

/** Drags the red line's first slider for `durationMs`. Returns the mean frame time in ms. */
export function timeDrag(durationMs) {
  const getScore = () => document.getElementById("red-mse").getAttribute("value");
  return timeSliderDrag(document.querySelector('[type=range][aria-label^="Red"]'), { chartElement: getPlot(), getScore, durationMs });
}
