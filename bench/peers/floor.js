// Baseline without a library: one canvas for the points and one for the line.
import { BLUE, LINE_WIDTH, RED } from "./shared.js";

export function createChart(element, { width, height, xs, ys, bounds, radius }) {
  const toPixelX = (x) => (width * (x - bounds.x.min)) / (bounds.x.max - bounds.x.min);
  const toPixelY = (y) => (height * (bounds.y.max - y)) / (bounds.y.max - bounds.y.min);
  const addLayer = () => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height, style: "position: absolute" });
    return element.appendChild(canvas).getContext("2d");
  };
  const [pointContext, lineContext] = [addLayer(), addLayer()];

  pointContext.clearRect(0, 0, width, height);
  pointContext.fillStyle = BLUE;
  xs.forEach((x, index) => pointContext.fillRect(toPixelX(x) - radius, toPixelY(ys[index]) - radius, 2 * radius, 2 * radius));
  Object.assign(lineContext, { strokeStyle: RED, lineWidth: LINE_WIDTH });

  return {
    setLine(endpoints) {
      lineContext.clearRect(0, 0, width, height);
      lineContext.beginPath();
      for (const [x, y] of endpoints) lineContext.lineTo(toPixelX(x), toPixelY(y));
      lineContext.stroke();
    },
  };
}
