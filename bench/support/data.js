// Seeded data files, in a temporary directory. Every value is positive, so that each model can be fitted.
import { appendFileSync, existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { MODELS } from "./models.js";
import { buildWorkbook } from "./workbook.js";

const ROWS_PER_WRITE = 100_000;

const dataDirectory = mkdtempSync(join(tmpdir(), "mse-lab-bench-"));
process.on("exit", () => rmSync(dataDirectory, { recursive: true }));

/** Row generators by shape. Each takes the random sources and `fraction`, the row index divided by the row count. */
const STRESS_GENERATORS = {
  skewed({ normal }) {
    const x = Math.exp(3 + 1.5 * normal());
    return [x, x * Math.exp(1 + 0.8 * normal()), Math.exp(5 + 2 * normal())];
  },
  clustered({ uniform, normal }) {
    const cluster = Math.floor(7 * uniform());
    return [100 + 30 * cluster ** 2 + 4 * normal(), 200 + 90 * cluster + 250 * (cluster % 3) + 9 * normal(), 50 + 10 * cluster + normal()];
  },
  sorted({ uniform }, fraction) {
    return [1 + 1000 * fraction, 20 + 300 * fraction + 500 * fraction ** 2 + uniform(), 1000 - 900 * fraction + uniform()];
  },
  ties({ uniform }) {
    const x = Math.ceil(10 * uniform());
    return [x, x + Math.ceil(5 * uniform()), Math.ceil(3 * uniform())];
  },
  /** Ten numeric columns. `generateRows` prepends a name column. */
  wide({ uniform, normal }) {
    const x = 10 + 90 * uniform();
    return [x, 3 * x + 80 + 9 * normal(), ...Array.from({ length: 8 }, () => 1 + 500 * uniform())];
  },
};

export const STRESS_SHAPES = Object.keys(STRESS_GENERATORS);

const FIRST_NAMES = ["Amara", "Ben", "Chen", "Dilnoza", "Emil", "Farah", "Gus", "Hana"];
export const GROUP_NAMES = ["North", "South", "East", "West", "Centre"];
const HEADERS = {
  grouped: ["x", "y", "site"],
  plain: ["x", "y"],
  cooling: ["x", "y"],
  peaks: ["x", "y"],
  accented: ["x", "y (°C)"],
  bom: ["\uFEFFx", "y"],
  ...Object.fromEntries(Object.keys(MODELS).map((id) => [id, ["x", "y"]])),
  wide: ["name", "x", "y", "z", ...Array.from({ length: 7 }, (_, index) => `extra ${index + 1}`)],
};

/** Linear data with Gaussian noise, 18 bytes per CSV row. */
function generateLinearRow({ uniform, normal }) {
  const x = 100 + 899 * uniform();
  return [x.toFixed(4), (5 * x + 2500 + 300 * normal()).toFixed(3)];
}

/** Exponential decay to an asymptote, with Gaussian noise. */
function generateCoolingRow({ uniform, normal }) {
  const x = 60 * uniform();
  return [x.toFixed(4), (21 + 65 * Math.exp(-0.07 * x) + 1.5 * normal()).toFixed(3)];
}

/** Three Gaussian peaks on a constant baseline, with Gaussian noise. The narrowest is about one of the search's bins wide. */
function generatePeaksRow({ normal }, fraction) {
  const x = 400 + 300 * fraction;
  const evaluatePeak = (height, centre, width) => height * Math.exp(-((x - centre) ** 2) / (2 * width ** 2));
  return [x.toFixed(4), (20 + evaluatePeak(60, 470, 9) + evaluatePeak(35, 546, 0.5) + evaluatePeak(90, 620, 2) + normal()).toFixed(3)];
}

/** Linear data in a random one of `GROUP_NAMES`, each with its own slope and intercept. */
function generateGroupedRow({ uniform, normal }) {
  const [x, group] = [100 + 899 * uniform(), Math.floor(GROUP_NAMES.length * uniform())];
  return [x.toFixed(4), ((3 + group) * x + 2500 + 400 * group + 300 * normal()).toFixed(3), GROUP_NAMES[group]];
}

/** Returns a generator of points on the curve of an entry of `MODELS`, with Gaussian noise. */
function createModelGenerator({ values, evaluate }) {
  return ({ uniform, normal }) => {
    const x = 1 + 59 * uniform();
    return [x.toFixed(4), (evaluate(x, ...values) + 1.5 * normal()).toFixed(3)];
  };
}

const CURVE_GENERATORS = {
  grouped: generateGroupedRow,
  cooling: generateCoolingRow,
  peaks: generatePeaksRow,
  ...Object.fromEntries(Object.entries(MODELS).map(([id, model]) => [id, createModelGenerator(model)])),
};

function* generateRows(shape, rowCount, seed) {
  const uniform = randomLcg(seed);
  const random = { uniform, normal: randomNormal.source(uniform)() };
  yield HEADERS[shape] ?? ["x", "y", "z"];
  for (let row = 0; row < rowCount; row++) {
    const numbers = STRESS_GENERATORS[shape]?.(random, row / rowCount).map((value) => Math.ceil(value * 1e4) / 1e4) ?? (CURVE_GENERATORS[shape] ?? generateLinearRow)(random, row / rowCount);
    yield shape === "wide" ? [`${FIRST_NAMES[row % 8]} ${row.toString(36)}`, ...numbers] : numbers;
  }
}

function writeCsv(path, rows) {
  let lines = [];
  for (const cells of rows) {
    if (lines.push(`${cells.join(",")}\n`) < ROWS_PER_WRITE) continue;
    appendFileSync(path, lines.join(""));
    lines = [];
  }
  appendFileSync(path, lines.join(""));
}

const WRITERS = { csv: writeCsv, xlsx: (path, rows) => writeFileSync(path, buildWorkbook(rows)) };

export function getDataFile(rowCount, { shape = "plain", format = "csv", seed = 1 } = {}) {
  const path = join(dataDirectory, `${shape}-${rowCount}-${seed}.${format}`);
  if (!existsSync(path)) WRITERS[format](path, generateRows(shape, rowCount, seed));
  return { path, rowCount, bytes: statSync(path).size };
}
