// Each peer exports `createChart(element, { width, height, xs, ys, bounds, radius })`, whose result has
// `setLine([[x, y], [x, y]])`. ECharts also has `setLog` and `setBounds`.

export const BLUE = "#1d5fc2";
export const RED = "#d0341f";
export const LINE_WIDTH = 2.5;

/** Adds one of a package's scripts or style sheets to the page. */
export function loadPackageFile(path) {
  const url = `../node_modules/${path}`;
  const [tag, properties] = path.endsWith(".css") ? ["link", { rel: "stylesheet", href: url }] : ["script", { src: url }];
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));
}
