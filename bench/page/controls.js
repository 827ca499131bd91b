// Locates controls by accessible name and dispatches events to them.

export function findControl(name) {
  const hasName = (element) => (element.ariaLabel ?? element.labels?.[0]?.textContent ?? element.textContent).trim() === name;
  return [...document.querySelectorAll("a, button, input, select, summary, textarea")].find(hasName);
}

export function getControl(name) {
  const element = findControl(name);
  if (!element) throw new Error(`The page has no control named "${name}"`);
  return element;
}

export function clickControl(name) {
  getControl(name).click();
}

export function fireEvent(element, type) {
  element.dispatchEvent(new Event(type, { bubbles: true }));
}

export function getOptionLabels(name) {
  return [...getControl(name).options].map((option) => option.text);
}

export function selectOption(name, option) {
  const index = getOptionLabels(name).findIndex((text) => text.startsWith(option));
  if (index < 0) throw new Error(`"${name}" has no option "${option}"`);
  getControl(name).selectedIndex = index;
  fireEvent(getControl(name), "change");
}

export function enterText(name, text) {
  getControl(name).value = text;
  for (const type of ["input", "change"]) fireEvent(getControl(name), type);
}

/** Assigns the file from `Tab.stageFile` to the file input `name`. */
export function selectStagedFile(name = "Open file") {
  const input = getControl(name);
  const transfer = new DataTransfer();
  transfer.items.add(window.probe.stagedInput.files[0]);
  input.files = transfer.files;
  fireEvent(input, "change");
}

/** Dispatches `drop` with the staged file and no prior `dragover`, so the worker is not yet started. */
export function dropStagedFile() {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(window.probe.stagedInput.files[0]);
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}

/** Returns the numeric `value` attribute of element `id`, or `undefined` if it is unset. */
export function getMetric(id) {
  const value = document.getElementById(id)?.getAttribute("value");
  return value ? Number(value) : undefined;
}

/** Returns the red line's MSE, or the best fit's if the red line is hidden, as it is after an import. */
export const getPrimaryMse = () => getMetric("red-mse") ?? getMetric("best-mse");

export function getPlot() {
  return document.querySelector(".plot-surface");
}

/** Returns the total paint count of `element` and its descendant canvases. */
export function getPaintCount(element) {
  const surfaces = element ? [element, ...element.querySelectorAll("canvas")] : [];
  return surfaces.reduce((total, surface) => total + (window.probe.paintCounts.get(surface) ?? 0), 0);
}

export function getWasmHeapBytes() {
  return window.probe.memory.buffer.byteLength;
}
