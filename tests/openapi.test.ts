import assert from "node:assert/strict";
import { test } from "node:test";
import { departure } from "./harness/openapi.ts";

function answer(status, json, type = "application/json") {
  return { status, json, text: JSON.stringify(json), headers: new Headers({ "content-type": type }) };
}

test("an answer that departs from docs/openapi.yaml is caught", () => {
  const job = "/repos/acme/widgets/pulls/7/jobs/1";
  assert.equal(departure("GET", "/health?x", answer(200, { status: "ok", version: "1" })), undefined);
  assert.match(departure("GET", "/health", answer(200, { status: "ok" })), /'version'/);
  assert.match(departure("GET", "/health", answer(418, {})), /418 is not described/);
  assert.match(departure("GET", job, answer(404, {})), /404 as application\/json is not described/);
  assert.match(departure("GET", job, answer(200, { id: "1" })), /'errors'/);
});
