// The text of a file that a command must read itself. The Worker has the one decoder.

import { isUtf8 } from "node:buffer";
import { compileIfNeeded } from "../compile.ts";
import { CommandError } from "../system.js";
import { refusal, withWorker } from "./worker.ts";

/** Plain UTF-8 needs no decoding, and so no Worker. `name` is for the error. */
export async function textOf(body: Buffer, name: string): Promise<string> {
  if (isUtf8(body) && !body.includes(0)) return new TextDecoder().decode(body);
  await compileIfNeeded();
  const reply = await withWorker({}, "plain", (worker) => worker.send("/text", { body }));
  if (reply.status !== 200) throw new CommandError(`${name}: ${refusal(reply).message}`);
  return reply.text;
}
