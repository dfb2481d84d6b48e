// Holds the manual to the code, and its links to their targets.

import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { marked } from "marked";
import { REFERENCE, reference } from "../scripts/commands/reference.ts";
import { root } from "../scripts/system.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const files = (patterns, exclude = []) => globSync(patterns, { cwd: root, exclude });
const PAGES = files(["README.md", "docs/*.md"]);

function tokens(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void found.push(token));
  return found.filter(({ type }) => types.includes(type));
}

/** `link` starts at the project's root. Anchors are made as GitHub makes them. */
function isBroken(link) {
  const [path, anchor] = link.split("#");
  if (!existsSync(join(root, path))) return true;
  const anchorOf = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  return anchor !== undefined && !tokens(path, "heading").map(anchorOf).includes(anchor);
}

function linksOf(page) {
  const addresses = tokens(page, "link", "image").map(({ href }) => href);
  return addresses
    .filter((href) => !URL.canParse(href))
    .map((href) => (href.startsWith("#") ? page + href : join(dirname(page), href)));
}

test("the reference is current", async () => {
  const message = "docs/reference.md is stale. Renew it with `npm run reference`.";
  assert.equal(readFileSync(REFERENCE, "utf8"), await reference(), message);
});

test("the Worker reads every setting that the reference lists", () => {
  const source = files(["src/**/*.rs"], ["src/settings/table.rs"]).map(read).join("");
  const settings = read("docs/reference.md").match(/(?<=^\| `)[A-Z_]+(?=`)/gm);
  assert.deepEqual(
    settings.filter((name) => !source.includes(`"${name}"`)),
    [],
  );
});

test("a missing page and a missing heading are broken links", () => {
  const links = ["docs/none.md", "README.md#none", "README.md#limits"];
  assert.deepEqual(links.map(isBroken), [true, true, false]);
});

test("every link in the manual leads somewhere, and the README's to every page", () => {
  for (const page of PAGES) assert.deepEqual(linksOf(page).filter(isBroken), [], page);
  const reached = ["README.md", ...linksOf("README.md")];
  assert.deepEqual(
    PAGES.filter((page) => !reached.includes(page)),
    [],
  );
});

test("every page that a message or a comment names is there", () => {
  const patterns = ["src/**/*.rs", "scripts/**/*.{ts,js}", "evals/*.ts", "*.toml", "docs/*.{yaml,yml}"];
  for (const file of files(patterns, ["**/tests/**", "**/tests.rs"])) {
    // Tests speak of the documentation of made-up repositories.
    const [product] = read(file).split("#[cfg(test)]\nmod tests {");
    const named = product.match(/\bdocs\/[\w.-]+\.(?:md|ya?ml)(?:#[\w-]+)?/g) ?? [];
    assert.deepEqual(named.filter(isBroken), [], file);
  }
});
