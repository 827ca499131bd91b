// Large mode on a typed array. The line is a ZRender shape on a separate canvas, so moving it skips `setOption`.
/* global echarts */
import { BLUE, LINE_WIDTH, loadPackageFile, RED } from "./shared.js";

await loadPackageFile("echarts/dist/echarts.min.js");

const GRID = { left: 60, right: 20, top: 10, bottom: 40 };
/** Number of polyline segments that approximate the line on a log axis. */
const CURVE_SEGMENTS = 32;

export function createChart(element, { width, height, xs, ys, bounds, radius }) {
  const data = new Float32Array(2 * xs.length);
  for (let index = 0; index < xs.length; index++) {
    data[2 * index] = xs[index];
    data[2 * index + 1] = ys[index];
  }
  const chart = echarts.init(element);
  chart.setOption({
    animation: false,
    grid: GRID,
    xAxis: { type: "value", ...bounds.x },
    yAxis: { type: "value", ...bounds.y },
    series: {
      type: "scatter",
      data,
      dimensions: ["x", "y"],
      large: true,
      progressive: 0,
      silent: true,
      symbolSize: 2 * radius,
      itemStyle: { color: BLUE },
    },
  });

  const line = new echarts.graphic.Polyline({ zlevel: 10, silent: true, style: { stroke: RED, lineWidth: LINE_WIDTH } });
  const shape = { x: GRID.left, y: GRID.top, width: width - GRID.left - GRID.right, height: height - GRID.top - GRID.bottom };
  line.setClipPath(new echarts.graphic.Rect({ shape }));
  chart.getZr().add(line);
  let segmentCount = 1;

  return {
    setLine([[x0, y0], [x1, y1]]) {
      const interpolatePixel = (fraction) => chart.convertToPixel("grid", [x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0)]);
      line.setShape({ points: Array.from({ length: segmentCount + 1 }, (_, index) => interpolatePixel(index / segmentCount)) });
      chart.getZr().flush();
    },
    setLog(isLog) {
      segmentCount = isLog ? CURVE_SEGMENTS : 1;
      chart.setOption({ yAxis: { type: isLog ? "log" : "value" } });
    },
    setBounds({ x, y }) {
      chart.setOption({ xAxis: x, yAxis: y });
    },
  };
}
