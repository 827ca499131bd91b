import { parseArgs } from "node:util";

export const USAGE = `Usage: node bench/run.js [SECTION...] [OPTION...]

Sections: drag, slow, visit, load, files, curve, compare, bootstrap, scale, features, groups, join, class. Without one, all run.

  --only A,B         only the scenarios whose names contain A or B; in drag, the libraries
  --sizes N,M        these numbers of rows
  --shapes A,B       in features, only these of skewed, clustered, sorted, ties and wide
  --rounds N         how many measurements each median is taken from
  --profile          also print where MSE Lab's main thread spent its time; this slows it
  --screenshots DIR  save a screenshot of each page that drag, load and features measure

MSE_LAB_DIST names the built page, if it is not dist/. PYTHON names a Python that has SciPy and scikit-learn.`;

export function exitWithUsage(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function parsePositiveInteger(text) {
  const number = Number(text);
  if (!Number.isInteger(number) || number < 1) throw new Error(`"${text}" is not a positive integer.`);
  return number;
}

function parseOptions() {
  const [stringOption, booleanOption] = [{ type: "string" }, { type: "boolean" }];
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: stringOption, sizes: stringOption, shapes: stringOption, rounds: stringOption, screenshots: stringOption, profile: booleanOption, help: booleanOption },
  });
  return {
    ...values,
    sections: positionals,
    only: values.only?.toLowerCase().split(","),
    sizes: values.sizes?.split(",").map(parsePositiveInteger),
    shapes: values.shapes?.split(","),
    rounds: values.rounds && parsePositiveInteger(values.rounds),
  };
}

export let options;
try {
  options = parseOptions();
} catch (error) {
  exitWithUsage(error.message);
}

export function isSelected(name) {
  return options.only?.some((part) => name.toLowerCase().includes(part)) ?? true;
}

/** Returns the `names` that match --only. Throws if none matches. */
export function filterSelected(names) {
  const selectedNames = names.filter(isSelected);
  if (selectedNames.length === 0) throw new Error(`--only matches none of: ${names.join("; ")}`);
  return selectedNames;
}
