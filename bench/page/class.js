// In-page functions for sections/class.js.
import { clickControl, enterText, findControl, getMetric } from "./controls.js";
import { measureMeanStep } from "./gestures.js";
import { measureWithLongestTask, waitForBackgroundWork, waitForPaint, waitUntil, waitUntilIdle } from "./waiting.js";

async function selectClassMenuItem(menuItem, expectedControl) {
  clickControl("Class");
  await waitForPaint();
  clickControl(menuItem);
  await waitUntilIdle(() => findControl(expectedControl));
}

/** Returns the students' link. */
export async function createExercise() {
  await selectClassMenuItem("Set an exercise", "Link");
  await waitForBackgroundWork();
  const link = findControl("Link").value;
  document.querySelector("dialog").close();
  return link;
}

/** Runs on a student's page. Returns `count` submissions with distinct parameters, one per line. */
export async function generateSubmissions(count) {
  await waitUntil(() => findControl("Hand in"));
  clickControl("Hand in");
  await waitUntil(() => findControl("Your name"));
  const lines = [];
  for (let student = 0; student < count; student++) {
    for (const [index, slider] of document.querySelectorAll("[type=range]").entries()) {
      const fraction = 0.5 + 0.2 * Math.sin(student * (index + 1.7));
      enterText(slider.ariaLabel, Number(slider.min) + fraction * (slider.max - slider.min));
    }
    enterText("Your name", `Student ${student}`);
    await waitUntil(() => document.getElementById("hand-in")?.textContent.includes(`Student ${student}]`));
    lines.push(document.getElementById("hand-in").textContent);
  }
  return lines.join("\n");
}

async function measureLineHover() {
  const chart = document.querySelector(".class-lines");
  const { left, top, width, height } = chart.getBoundingClientRect();
  const stepCount = 20;
  let time;
  const movePointer = (step) => {
    chart.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX: left + 0.8 * width, clientY: top + (height * step) / stepCount }));
    return waitForPaint();
  };
  const { longestTaskMs } = await measureWithLongestTask(async () => (time = await measureMeanStep(stepCount, movePointer)));
  return { time, longestTaskMs };
}

export async function measureCollection(text, count) {
  await selectClassMenuItem("Collect answers", "Answers");
  enterText("Answers", text);
  await waitForPaint();
  const measureClick = (name, isDone) => measureWithLongestTask(() => Promise.resolve(clickControl(name)).then(() => waitUntilIdle(isDone)));
  return {
    "add the answers": await measureClick("Add answers", () => getMetric("answer-count") === count),
    "reveal the scores": await measureClick("Scores", () => getMetric("class-mse") !== undefined),
    "reveal the best fit": await measureClick("Best fit", () => getMetric("best-mse") !== undefined),
    "point at the lines, a step": await measureLineHover(),
  };
}
