import { expect } from "./test.js";

export const getSlider = (page, name) => page.getByRole("slider", { name, exact: true });
export const getTextbox = (page, name) => page.getByRole("textbox", { name, exact: true });
export const getCheckbox = (page, name) => page.getByRole("checkbox", { name, exact: true });
export const getButton = (page, name) => page.getByRole("button", { name, exact: true });
export const getCombobox = (page, name) => page.getByRole("combobox", { name, exact: true });
export const getPlot = (page) => page.getByRole("application", { name: /^Plot/ });

/** Returns the numeric `value` attribute of element `id`, or NaN if it is unset. */
export async function getMetric(page, id) {
  return Number((await page.locator(`#${id}`).getAttribute("value")) ?? NaN);
}

export async function expectMetric(page, id, value, digits = 8) {
  await expect.poll(() => getMetric(page, id)).toBeCloseTo(value, digits);
}

export async function selectPreset(page, labelPrefix) {
  const combobox = page.getByLabel("Data set");
  await expect(combobox).toBeVisible();
  const labels = await combobox.locator("option").allTextContents();
  await combobox.selectOption({ label: labels.find((label) => label.startsWith(labelPrefix)) });
}

export async function enterText(page, name, text) {
  await getTextbox(page, name).fill(text);
  await getTextbox(page, name).press("Enter");
}

/** Returns the viewport coordinates of the slider's thumb at `value`, by default its current value. */
export async function getThumbPosition(sliderInput, value) {
  return sliderInput.evaluate((input, value) => {
    const { left, top, width, height } = input.getBoundingClientRect();
    const style = getComputedStyle(input);
    const size = style.getPropertyValue("--thumb");
    const thumb = parseFloat(size) * (size.includes("rem") ? parseFloat(getComputedStyle(document.documentElement).fontSize) : 1);
    const fraction = ((value ?? input.valueAsNumber) - input.min) / (input.max - input.min);
    return { x: left + thumb / 2 + fraction * (width - thumb), y: top + height / 2 };
  }, value);
}

/** Returns the centroids of the pixel clusters of colour `rgb` on `canvas`, left to right, in viewport pixels. */
export function findColourClusters(canvas, rgb) {
  return canvas.evaluate((element, [red, green, blue]) => {
    const { width, height } = element;
    const { data } = element.getContext("2d").getImageData(0, 0, width, height);
    const box = element.getBoundingClientRect();
    const clusters = [];
    for (let x = 0; x < width; x++) {
      for (let y = 0; y < height; y++) {
        const byteOffset = 4 * (y * width + x);
        if (data[byteOffset] !== red || data[byteOffset + 1] !== green || data[byteOffset + 2] !== blue || data[byteOffset + 3] !== 255) continue;
        const nearbyCluster = clusters.find((cluster) => Math.hypot(cluster.x / cluster.n - x, cluster.y / cluster.n - y) < (12 * width) / box.width);
        const cluster = nearbyCluster ?? clusters[clusters.push({ x: 0, y: 0, n: 0 }) - 1];
        Object.assign(cluster, { x: cluster.x + x, y: cluster.y + y, n: cluster.n + 1 });
      }
    }
    const scale = box.width / width;
    return clusters.map(({ x, y, n }) => ({ x: box.left + (x / n + 0.5) * scale, y: box.top + (y / n + 0.5) * scale }));
  }, rgb);
}

export const BLUE = [0x1d, 0x5f, 0xc2];
export const RED = [0xd0, 0x34, 0x1f];

/** Locates the Six points preset on the canvas. Returns a function from data coordinates to viewport pixels. */
export async function getSixPointsTransform(page) {
  const findPointCentres = () => findColourClusters(page.locator("canvas").first(), BLUE);
  await expect.poll(async () => (await findPointCentres()).length).toBe(6);
  const [first, , , , , last] = await findPointCentres();
  return (x, y) => ({ x: first.x + ((x - 1) / 5) * (last.x - first.x), y: first.y + ((y - 2) / 7) * (last.y - first.y) });
}

/** Presses the mouse button at `from` and moves to `to` without releasing it. */
export async function startDrag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 5 });
}

export async function dragMouse(page, from, to) {
  await startDrag(page, from, to);
  await page.mouse.up();
}

/** Sends trusted touch events through CDP, which the browser may interpret as a scroll. */
export async function swipeTouch(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const dispatchTouch = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await dispatchTouch("touchStart", [from]);
  for (let step = 1; step <= 8; step++) {
    await dispatchTouch("touchMove", [{ x: from.x + ((to.x - from.x) * step) / 8, y: from.y + ((to.y - from.y) * step) / 8 }]);
  }
  await dispatchTouch("touchEnd", []);
  await session.detach();
}

/** Opens one of the sections beside the plot, and waits until the page has stopped scrolling to it. */
export async function openSection(page, name) {
  const section = page.locator("details", { has: page.locator("summary", { hasText: name }) });
  await section.locator("summary").click();
  await expect(section).toHaveAttribute("open");
  await section.locator("summary").hover();
}

export async function clickMenuItem(page, menu, menuItem) {
  await getButton(page, menu).click();
  await getButton(page, menuItem).click();
}

/** Waits three animation frames, so that a resize has been painted. */
export function waitForRedraw(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}
