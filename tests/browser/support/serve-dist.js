import { existsSync } from "node:fs";
import { join } from "node:path";
import { DIST, startHost } from "./host.js";

const SUB_PATH = "/courses/mse-lab/";

/** Serves the built page under a sub-path, sets MSE_LAB_URL, and returns a teardown function. */
export default async function serveDist() {
  if (!existsSync(join(DIST, "index.html"))) throw new Error(`No page in ${DIST}. Run "make dist" first.`);
  const host = await startHost({ [SUB_PATH]: DIST }, { port: Number(process.env.MSE_LAB_PORT ?? 0) });
  process.env.MSE_LAB_URL = host.origin + SUB_PATH;
  return host.stop;
}
