// Who is calling: the App by its JWT, an installation or a person by a token. Also signs Actions' OIDC tokens.

import { generateKeyPairSync, type KeyPairKeyObjectResult, randomUUID, sign, verify } from "node:crypto";
import { type Call, Refusal } from "../http.ts";
import type { GitHub } from "./index.ts";
import type { Repo } from "./repo.ts";
import type { Access } from "./route.ts";

export type Permissions = Record<string, string>;

export interface Caller {
  login: string;
  /** Set for an installation's token, whose rights are these and not those of a role. */
  installation?: { owner: string; permissions: Permissions };
}

export interface App {
  id: number;
  slug: string;
  permissions: Permissions;
  events: string[];
}

const HOUR = 3_600_000;
const JWT_MAX_SECONDS = 600;
const OIDC_KEY_ID = "stand-in";

export class Auth {
  readonly app: App = {
    id: 424242,
    slug: "concierge",
    permissions: {
      metadata: "read",
      contents: "read",
      issues: "write",
      pull_requests: "write",
      actions: "read",
      checks: "read",
      statuses: "read",
    },
    events: [
      "issues",
      "issue_comment",
      "label",
      "pull_request",
      "pull_request_review",
      "pull_request_review_comment",
      "push",
      "repository",
    ],
  };
  installedIn: "User" | "Organization" = "User";
  /** Manifests that a browser has posted, by the code that converts each. */
  readonly manifests = new Map<string, Record<string, unknown>>();
  readonly #github: GitHub;
  readonly #tokens = new Map<string, Caller & { expiresAt: number }>();
  #keys?: KeyPairKeyObjectResult;

  constructor(github: GitHub) {
    this.#github = github;
  }

  get botLogin(): string {
    return `${this.app.slug}[bot]`;
  }

  /** In PKCS#1, as GitHub hands it out. */
  get privateKey(): string {
    return `${this.#keyPair.privateKey.export({ type: "pkcs1", format: "pem" })}`;
  }

  get jwks(): object {
    const key = this.#keyPair.publicKey.export({ format: "jwk" });
    return { keys: [{ ...key, kid: OIDC_KEY_ID, alg: "RS256", use: "sig" }] };
  }

  /** A personal token, with the rights of its owner's role in each repository. */
  tokenFor(login: string): string {
    const token = `ghp_${randomUUID().replaceAll("-", "")}`;
    this.#tokens.set(token, { login, expiresAt: Infinity });
    return token;
  }

  /** Long and dotted, like real ones. Another login and permissions give a workflow's `GITHUB_TOKEN`. */
  installationToken(owner: string, permissions = this.app.permissions, login = this.botLogin): string {
    const token = `ghs_${this.app.id}_${Array.from({ length: 14 }, () => randomUUID()).join(".")}`;
    const expiresAt = this.#github.clock.now() + HOUR;
    this.#tokens.set(token, { login, installation: { owner, permissions }, expiresAt });
    return token;
  }

  /** Ends every installation token before its hour is up. */
  expireInstallationTokens(): void {
    for (const [token, { installation }] of this.#tokens) if (installation) this.#tokens.delete(token);
  }

  /** The token of a workflow run in `repo`. `claims` are laid over the usual ones. */
  oidcToken(repo: Repo, claims: object = {}): string {
    const now = Math.floor(this.#github.clock.now() / 1000);
    const payload = {
      iss: `${this.#github.url}/_services/token`,
      aud: `https://github.com/${repo.owner}`,
      sub: `repo:${repo.fullName}:ref:refs/heads/main`,
      jti: randomUUID(),
      iat: now,
      nbf: now - 5,
      exp: now + 300,
      repository: repo.fullName,
      repository_id: `${repo.id}`,
      repository_owner: repo.owner,
      actor: "maintainer",
      event_name: "workflow_dispatch",
      ref: "refs/heads/main",
      ...claims,
    };
    const signed = [{ alg: "RS256", typ: "JWT", kid: OIDC_KEY_ID }, payload]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), this.#keyPair.privateKey).toString("base64url")}`;
  }

  identify(call: Call, access: Access): Caller {
    if (access === "open") return { login: "" };
    const token = /^(?:bearer|token) (\S+)$/i.exec(call.headers.authorization ?? "")?.[1];
    if (!token) throw new Refusal(401, "Requires authentication");
    if (access === "app") {
      this.#checkJwt(token);
      return { login: this.botLogin };
    }
    const caller = this.#tokens.get(token);
    if (!caller || caller.expiresAt <= this.#github.clock.now()) throw new Refusal(401, "Bad credentials");
    return caller;
  }

  #checkJwt(jwt: string): void {
    const [header = "", payload = "", signature = ""] = jwt.split(".");
    const signed = Buffer.from(`${header}.${payload}`);
    if (!verify("sha256", signed, this.#keyPair.publicKey, Buffer.from(signature, "base64url"))) {
      throw new Refusal(401, "A JSON web token could not be decoded");
    }
    const decode = (part: string) => JSON.parse(Buffer.from(part, "base64url").toString());
    const { iss, iat, exp } = decode(payload);
    const now = this.#github.clock.now() / 1000;
    if (decode(header).alg !== "RS256") throw new Refusal(401, "The token must be signed with RS256");
    if (`${iss}` !== `${this.app.id}`) throw new Refusal(401, "Integration not found");
    if (!(Number.isInteger(iat) && iat <= now))
      throw new Refusal(401, "'Issued at' claim must be in the past");
    if (!(Number.isInteger(exp) && exp > now && exp <= now + JWT_MAX_SECONDS)) {
      throw new Refusal(401, "'Expiration time' claim must be within the next ten minutes");
    }
  }

  /** Made on first use, since it takes a tenth of a second. */
  get #keyPair(): KeyPairKeyObjectResult {
    this.#keys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
    return this.#keys;
  }
}
