import { addAnswers, getRanking, getRankingRows, openInNewContext, submitCurve } from "./support/answers.js";
import { clickMenuItem, enterText, expectMetric, getButton, getCheckbox, selectPreset } from "./support/fit.js";
import { createExercise, expectAccessible, openApp } from "./support/saving.js";
import { expect, test } from "./support/test.js";

const STUDENT_COUNT = 14;
const MIN_VISIBLE_ROWS = 10;
const ACTIVITIES = [
  { preset: "Hubble", holdOut: "Every fourth row", field: "Red slope value", getValue: (index) => 400 + 7 * index },
  { preset: "Overfitting", holdOut: "seven more points", field: "Red a0 value", getValue: (index) => 1.125 + index / 4 },
];

test.use({ viewport: { width: 1280, height: 720 } });

function countVisibleRows(page) {
  return getRanking(page).evaluate((ranking) => {
    const bottom = Math.min(ranking.getBoundingClientRect().bottom, ranking.parentElement.getBoundingClientRect().bottom, innerHeight);
    return [...ranking.querySelectorAll("tbody tr")].filter((row) => row.getBoundingClientRect().bottom <= bottom).length;
  });
}

async function expectTenRowsAtEveryStage(page) {
  for (const stage of ["Lines", "Scores", "Best fit", "Kept-back points"]) {
    const button = getButton(page.getByRole("group", { name: "Reveal" }), stage);
    await button.click();
    await expect(button).toHaveAttribute("aria-pressed", "true");
    await expect.poll(() => countVisibleRows(page), `rows at ${stage}`).toBeGreaterThanOrEqual(MIN_VISIBLE_ROWS);
  }
}

for (const { preset, holdOut, field, getValue } of ACTIVITIES) {
  test(`every reveal of ${preset} shows ten rows, with the equations on request`, async ({ page, browser, guard }) => {
    test.slow();
    await openApp(page);
    await selectPreset(page, preset);
    const { link } = await createExercise(page, { holdOut });
    const student = await openInNewContext({ browser, guard }, link);
    const codes = [];
    for (let index = 0; index < STUDENT_COUNT; index++) {
      await enterText(student, field, String(getValue(index)));
      codes.push(await submitCurve(student, `Christopher ${index + 1}`));
    }
    await clickMenuItem(page, "Class", "Collect answers");
    await addAnswers(page, codes.join("\n"));
    await expectMetric(page, "answer-count", STUDENT_COUNT);
    await getCheckbox(page, "Names").check();
    await expectTenRowsAtEveryStage(page);
    await clickMenuItem(page, "Class", "Present");
    await expectTenRowsAtEveryStage(page);
    await expect(getRankingRows(page).first()).not.toContainText("y =");
    await expectAccessible(page);
    await getCheckbox(page, "Equations").check();
    await expect(getRankingRows(page).first()).toContainText("y =");
  });
}
