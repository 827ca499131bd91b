/** Formats `value` with 3 significant digits below 100, otherwise as an integer. Returns "" if it is not finite. */
export function formatNumber(value, unit = "") {
  if (!Number.isFinite(value)) return "";
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString("en", digits) + unit;
}

function formatStatus(value, isMet) {
  if (!Number.isFinite(value)) return "";
  return isMet ? "met" : "**missed**";
}

export const checkUpperBound = (value, limit) => formatStatus(value, value <= limit);
export const checkLowerBound = (value, limit) => formatStatus(value, value >= limit);

export function printTable(title, method, headings, rows) {
  const formatRow = (cells) => `| ${cells.join(" | ")} |`;
  console.log([`## ${title}`, "", method, "", formatRow(headings), formatRow(headings.map(() => "---")), ...rows.map(formatRow), ""].join("\n"));
}

/** Prints `error` and sets a nonzero exit code without stopping the run. */
export function reportFailure(scenario, error) {
  console.log(`**Failed:** ${scenario}: ${error.message.split("\n")[0]}\n`);
  process.exitCode = 1;
}
