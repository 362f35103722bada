#!/usr/bin/env node
// The npm package's command: serves the playground to this machine alone.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USUAL_PORT = 4173;
const USAGE = `Serves the phiscope playground on localhost.

  --port N   the port [default: ${USUAL_PORT}, or a free one if that is taken]`;

function refuse(error: Error): never {
  console.error(`error: ${error.message}\n\n${USAGE}`);
  process.exit(2);
}

function serve(port: string | undefined): void {
  const server = createServer(
    sirv(fileURLToPath(new URL("../dist", import.meta.url)), { etag: true }),
  );
  server.on("listening", () => {
    console.log(`phiscope is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  });
  server.on("error", (error: NodeJS.ErrnoException) => {
    if (port === undefined && error.code === "EADDRINUSE") server.listen(0, "127.0.0.1");
    else refuse(error);
  });
  server.listen(Number(port ?? USUAL_PORT), "127.0.0.1");
}

try {
  const { values } = parseArgs({
    options: { port: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) console.log(USAGE);
  else serve(values.port);
} catch (error) {
  refuse(error as Error);
}
