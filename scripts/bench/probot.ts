// The baseline, in a process of its own: Probot with a handler that does nothing.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";

const [options] = await once(process, "message");
process.on("disconnect", () => process.exit());
const { createNodeMiddleware, Probot } = await import(pathToFileURL(`${process.argv[2]}`).href);

const app = (probot: { on(events: string[], handler: () => void): void }) =>
  probot.on(["issues", "issue_comment"], () => {});
const probot = new Probot({ ...options, logLevel: "warn" });
const server = createServer(await createNodeMiddleware(app, { probot, webhooksPath: "/webhook" }));
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
