import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import sirv from "sirv";

/** The built page under test. */
export const DIST = resolve(process.env.MSE_LAB_DIST ?? resolve(import.meta.dirname, "../../../dist"));

/**
 * Starts a static file server on loopback. It serves `NAME.gz` in place of `NAME` if that exists.
 * @param {Record<string, string>} directories the directory to serve under each path, such as `/lab/`; read at every request
 * @param {{ port?: number, headers?: Record<string, string> }} options
 */
export async function startHost(directories, { port = 0, headers = {} } = {}) {
  const server = createServer((request, response) => {
    const path = Object.keys(directories).find((prefix) => request.url.startsWith(prefix));
    if (!path) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    response.setHeaders(new Headers(headers));
    sirv(directories[path], { dev: true, gzip: true })(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
