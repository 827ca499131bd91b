import { clickControl } from "./controls.js";
import { timeSliderDrag } from "./drag.js";
import { waitForPaint, waitUntilIdle } from "./waiting.js";

const SLIDER = "input[type=range]";

export function openLesson() {
  clickControl("Learn");
  return waitUntilIdle(() => document.querySelector(".lesson canvas"));
}

/** The names of the figures that have both a slider and a chart. */
export function listDraggableFigures() {
  const figures = [...document.querySelectorAll("[data-scene]")];
  return figures.filter((figure) => figure.querySelector(SLIDER) && figure.querySelector("canvas")).map((figure) => figure.dataset.scene);
}

export async function timeFigureDrag(name, durationMs) {
  const figure = document.querySelector(`[data-scene="${name}"]`);
  figure.querySelector("canvas").scrollIntoView({ block: "center", behavior: "instant" });
  await waitForPaint();
  const scores = [...figure.querySelectorAll("data, [data-live]")];
  const getScore = () => scores.map((element) => element.getAttribute("value") ?? element.textContent).join();
  return timeSliderDrag(figure.querySelector(SLIDER), { chartElement: figure, getScore, durationMs });
}
