// Harness for each peer library: controls with MSE Lab's accessible names, file parsing, and error metrics.
/* global Papa, XLSX */
import { getControl, getPlot } from "../page/controls.js";

const INTERCEPT = 2500;
/** Equals the factor of MSE Lab's zoom buttons. */
const ZOOM_FACTOR = 1.6;

const query = new URLSearchParams(location.search);
const size = { width: Math.round(query.get("width")), height: Math.round(query.get("height")) };
const { createChart } = await import(`./${query.get("name").toLowerCase()}.js`);
Object.assign(getPlot().style, { width: `${size.width}px`, height: `${size.height}px` });
document.body.append(document.querySelector("template").content);

const slider = getControl("Red slope");
let points, bounds, chart;

/** Chunks and a plain conversion are faster than Papa Parse's `header` and `dynamicTyping`. */
function readCsv(file) {
  const [xs, ys] = [[], []];
  const parseChunk = ({ data }) => {
    for (const [x, y] of data) {
      if (y === undefined || x === "x") continue;
      xs.push(Number(x));
      ys.push(Number(y));
    }
  };
  return new Promise((resolve, reject) => {
    const resolveColumns = () => resolve({ xs: new Float64Array(xs), ys: new Float64Array(ys) });
    Papa.parse(file, { delimiter: ",", fastMode: true, chunkSize: 1 << 20, chunk: parseChunk, complete: resolveColumns, error: reject });
  });
}

/** Dense sheets without formatted text are SheetJS's quickest. */
async function readXlsx(file) {
  const workbook = XLSX.read(await file.arrayBuffer(), { dense: true, cellText: false, cellHTML: false, cellFormula: false });
  const rows = workbook.Sheets[workbook.SheetNames[0]].slice(1);
  return { xs: Float64Array.from(rows, ([x]) => x.v), ys: Float64Array.from(rows, ([, y]) => y.v) };
}

function computeRange(values, unit) {
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    if (values[index] < min) min = values[index];
    if (values[index] > max) max = values[index];
  }
  return { min: Math.floor(min / unit) * unit, max: Math.ceil(max / unit) * unit };
}

function sumErrors({ xs, ys }, slope) {
  let [squaredErrorSum, absoluteErrorSum] = [0, 0];
  for (let index = 0; index < xs.length; index++) {
    const error = ys[index] - (slope * xs[index] + INTERCEPT);
    squaredErrorSum += error * error;
    absoluteErrorSum += Math.abs(error);
  }
  return { squaredErrorSum, absoluteErrorSum };
}

function showMetric(id, value) {
  Object.assign(document.getElementById(id), { value, textContent: Math.round(value) });
}

function updateChart() {
  const slope = slider.valueAsNumber;
  const { squaredErrorSum, absoluteErrorSum } = sumErrors(points, slope);
  showMetric("red-mse", squaredErrorSum / points.xs.length);
  showMetric("red-mae", absoluteErrorSum / points.xs.length);
  chart.setLine([bounds.x.min, bounds.x.max].map((x) => [x, slope * x + INTERCEPT]));
}

function zoomChart(factor) {
  const scaleRange = ({ min, max }) => {
    const [middle, halfWidth] = [(min + max) / 2, (max - min) / 2 / factor];
    return { min: middle - halfWidth, max: middle + halfWidth };
  };
  bounds = { x: scaleRange(bounds.x), y: scaleRange(bounds.y) };
  chart.setBounds(bounds);
  updateChart();
}

async function openFile(file) {
  points = await (file.name.endsWith(".xlsx") ? readXlsx(file) : readCsv(file));
  bounds = { x: computeRange(points.xs, 100), y: computeRange(points.ys, 1000) };
  chart = await createChart(getPlot(), { ...size, ...points, bounds, radius: points.xs.length > 2000 ? 1 : 4 });
  updateChart();
  showMetric("point-count", points.xs.length);
}

getControl("Open file").onchange = ({ target }) => openFile(target.files[0]);
document.ondrop = ({ dataTransfer }) => openFile(dataTransfer.files[0]);
slider.oninput = updateChart;
getControl("Log scale").onchange = ({ target }) => {
  chart.setLog(target.checked);
  updateChart();
};
getControl("Zoom in").onclick = () => zoomChart(ZOOM_FACTOR);
getControl("Zoom out").onclick = () => zoomChart(1 / ZOOM_FACTOR);
