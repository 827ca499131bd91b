// Drives the built page in Chromium, beside other plotting libraries, and prints Markdown tables.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DIST } from "../tests/browser/support/host.js";
import { runBootstrapBenchmark } from "./sections/bootstrap.js";
import { runClassBenchmark } from "./sections/class.js";
import { runCompareBenchmark } from "./sections/compare.js";
import { runCurveBenchmark } from "./sections/curve.js";
import { runDragBenchmark } from "./sections/drag.js";
import { runFeaturesBenchmark } from "./sections/features.js";
import { runFilesBenchmark } from "./sections/files.js";
import { runGroupsBenchmark } from "./sections/groups.js";
import { runJoinBenchmark } from "./sections/join.js";
import { runLoadBenchmark } from "./sections/load.js";
import { runScaleBenchmark } from "./sections/scale.js";
import { runThrottledBenchmark } from "./sections/slow.js";
import { runVisitBenchmark } from "./sections/visit.js";
import { printMachine } from "./support/machine.js";
import { exitWithUsage, options, USAGE } from "./support/options.js";
import { printProfiles } from "./support/profile.js";
import { reportFailure } from "./support/report.js";

const SECTIONS = { drag: runDragBenchmark, slow: runThrottledBenchmark, visit: runVisitBenchmark, load: runLoadBenchmark, files: runFilesBenchmark, curve: runCurveBenchmark, compare: runCompareBenchmark, bootstrap: runBootstrapBenchmark, scale: runScaleBenchmark, features: runFeaturesBenchmark, groups: runGroupsBenchmark, join: runJoinBenchmark, class: runClassBenchmark };

if (options.help) {
  console.log(USAGE);
  process.exit();
}
const names = options.sections.length > 0 ? options.sections : Object.keys(SECTIONS);
for (const name of names) if (!Object.hasOwn(SECTIONS, name)) exitWithUsage(`Unknown section "${name}".`);
if (!existsSync(join(DIST, "index.html"))) exitWithUsage(`No page in ${DIST}. Run "make dist" first.`);

await printMachine();
for (const name of names) {
  const start = performance.now();
  await SECTIONS[name]().catch((error) => reportFailure(name, error));
  printProfiles();
  console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s`);
}
