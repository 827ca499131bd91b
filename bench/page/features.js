// Each feature starts with a file open in the Fit view. Its `after` hook restores that state.
import { clickControl, enterText, findControl, getMetric, getPaintCount, getPrimaryMse, selectOption, selectStagedFile } from "./controls.js";
import { dispatchKey, dragPoint, getTable, hoverAroundPoint, locatePoint, scrollTable, selectPoint, simulateFileDialog, toggleSection } from "./gestures.js";
import { openLesson } from "./lesson.js";
import { measureWithLongestTask, waitForBackgroundWork, waitForPaint, waitUntil, waitUntilIdle } from "./waiting.js";

const createMetricCheck = (id) => () => getMetric(id) !== undefined;

function runUntilMetricChanges(id, action) {
  const before = getMetric(id);
  action();
  return waitUntilIdle(() => createMetricCheck(id)() && getMetric(id) !== before);
}

function clickAndWait(name, isDone) {
  clickControl(name);
  return waitUntilIdle(isDone);
}

const clickUndo = () => clickAndWait("Undo");
const showFit = () => clickAndWait("Fit", createMetricCheck("red-mse"));
const setModel = (name) => runUntilMetricChanges("red-mse", () => selectOption("Model", name));
const showBestFit = () => clickAndWait("Best fit", createMetricCheck("best-mse"));

async function excludePoint() {
  await selectPoint();
  await runUntilMetricChanges("point-count", () => dispatchKey("l"));
}

async function undoEdit() {
  await clickUndo();
  dispatchKey("Escape");
  await waitForBackgroundWork();
}

function clickAndWaitForDownload(name) {
  const before = window.probe.downloadCount;
  return clickAndWait(name, () => window.probe.downloadCount > before);
}

function openStagedFile() {
  const before = getPrimaryMse();
  selectStagedFile();
  return waitUntilIdle(() => ![before, undefined].includes(getPrimaryMse()));
}

const enterFormula = () => runUntilMetricChanges("best-mse", () => enterText("Formula", "a + b sqrt(x) + c e^(-x/d)"));

async function addColumn() {
  await clickAndWait("Data");
  await clickAndWait("Add a column", () => findControl("Column formula"));
  enterText("Column formula", "ln(x) + y^2");
  await waitForPaint();
}

/** Wraps a feature's hooks to expand `section` before it and collapse `section` after it. */
function createSectionFeature(section, { before, action, after }) {
  return {
    before: () => toggleSection(section).then(before),
    action,
    after: () => after().then(() => toggleSection(section)),
  };
}

const createUndoHook = (stepCount) => async () => {
  for (let step = 0; step < stepCount; step++) await clickUndo();
};
const createModelFeature = (name) => ({ action: () => setModel(name), after: clickUndo });
const createBestFitFeature = (name) => ({ before: showBestFit, action: () => runUntilMetricChanges("best-mse", () => selectOption("Model", name)), after: createUndoHook(2) });
const createExportFeature = (name) => ({ before: () => clickAndWait("Export"), action: () => clickAndWaitForDownload(name) });
const createImportFeature = (format) => ({ format, before: simulateFileDialog, action: openStagedFile, after: undoEdit });

/**
 * `action` receives the result of `before`, resolves when its result is painted, and may return its own time in ms.
 * For a task that the page schedules itself, `trigger` causes it and resolves when it starts.
 * If `format` is set, a file in that format is staged, with the same shape and row count but another seed.
 */
export const FEATURES = {
  "open CSV": createImportFeature("csv"),
  "open xlsx": createImportFeature("xlsx"),
  "exponential model": createModelFeature("Exponential"),
  "power model": createModelFeature("Power"),
  "line model": { before: () => setModel("Power"), action: () => setModel("Line"), after: createUndoHook(2) },
  "best fit, line": { action: showBestFit, after: clickUndo },
  "best fit, exponential": createBestFitFeature("Exponential"),
  "best fit, polynomial": createBestFitFeature("Polynomial"),
  "best fit, levelling off": createBestFitFeature("Levelling off"),
  "best fit, logistic": createBestFitFeature("Logistic"),
  "best fit, sine": createBestFitFeature("Sine"),
  "best fit, a typed formula": { before: () => showBestFit().then(() => selectOption("Model", "Your own")).then(waitForBackgroundWork), action: enterFormula, after: createUndoHook(3) },
  report: { before: showBestFit, action: () => toggleSection("Report").then(() => waitUntilIdle(createMetricCheck("best-slope-p"))), after: () => toggleSection("Report").then(clickUndo) },
  "predict x from y": createSectionFeature("Predict", { before: showBestFit, action: () => runUntilMetricChanges("found-x", () => enterText("Find x at y", "12")), after: createUndoHook(2) }),
  "filter rows": {
    before: () => clickAndWait("Filter rows"),
    action: () => runUntilMetricChanges("red-mse", () => enterText("Row filter", "y > 0 and sin(x) > -0.5")),
    after: () => clickUndo().then(() => clickAndWait("Filter rows")),
  },
  "add a column": { before: addColumn, action: () => runUntilMetricChanges("red-mse", () => clickControl("Add")), after: clickUndo },
  "least absolute error": createSectionFeature("Residuals", { action: () => clickAndWait("Least absolute error", createMetricCheck("lad-mae")), after: clickUndo }),
  "residual plot": createSectionFeature("Residuals", {
    action: () => clickAndWait("Residual plot", () => getPaintCount(document.querySelector(".residuals")) > 0),
    after: clickUndo,
  }),
  "descent, the whole animated run": createSectionFeature("Error landscape", {
    before: () => waitUntilIdle(() => findControl("Run descent")),
    async action() {
      await clickAndWait("Run descent", createMetricCheck("descent-mse"));
      await waitUntilIdle(() => !findControl("Pause"));
    },
    after: clickUndo,
  }),
  "point drag, a step": { before: () => clickAndWait("Move points").then(selectPoint), action: dragPoint, after: () => undoEdit().then(() => clickAndWait("Move points")) },
  "hover, a step": { before: locatePoint, action: hoverAroundPoint },
  "table scrolling, a step": {
    before: () => getTable().scrollIntoView({ block: "center", behavior: "instant" }),
    action: scrollTable,
    after: () => scrollTo({ top: 0, behavior: "instant" }),
  },
  "column change": { action: () => runUntilMetricChanges("red-mse", () => selectOption("y column", "z")), after: clickUndo },
  "undo an edit": { before: excludePoint, action: () => runUntilMetricChanges("point-count", () => clickControl("Undo")), after: () => dispatchKey("Escape") },
  "saving in the browser": {
    before: selectPoint,
    trigger() {
      dispatchKey("l");
      return waitUntil(() => window.probe.pendingWriteCount > 0);
    },
    action: () => waitUntil(() => window.probe.pendingWriteCount === 0),
    after: undoEdit,
  },
  "saving by Share, as a link or else a file": {
    async action() {
      await clickAndWait("Share", () => findControl("Link") ?? findControl("Save as a file"));
      if (!findControl("Link")) await clickAndWaitForDownload("Save as a file");
    },
    after: () => clickAndWait("Share"),
  },
  "export PNG": createExportFeature("Picture as PNG"),
  "export SVG": createExportFeature("Picture as SVG"),
  "export xlsx": createExportFeature("Arithmetic as xlsx"),
  "export CSV": createExportFeature("Arithmetic as CSV"),
  "Score, open CSV": {
    format: "csv",
    before: () => clickAndWait("Score", createMetricCheck("score-mse")).then(simulateFileDialog),
    action: () => runUntilMetricChanges("score-mse", selectStagedFile),
    after: () => waitForBackgroundWork().then(showFit),
  },
  "the lesson's load": { action: openLesson, after: showFit },
};

export async function setUpFeature(name) {
  window.probe.setupResult = await FEATURES[name].before?.();
  await waitForPaint();
}

export async function timeFeature(name) {
  await FEATURES[name].trigger?.();
  let reportedTime;
  const { time, longestTaskMs } = await measureWithLongestTask(async () => (reportedTime = await FEATURES[name].action(window.probe.setupResult)));
  return { time: reportedTime ?? time, longestTaskMs };
}

export async function tearDownFeature(name) {
  await FEATURES[name].after?.();
  await waitUntilIdle();
}
