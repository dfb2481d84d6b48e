openapi: 3.1.0
info:
  title: Concierge
  version: 0.2.0
  summary: Triage, review prompts and review replies for a GitHub repository.
  description: >-
    Ids are strings, and times are RFC 3339 in UTC. A JSON body may have a byte order mark or be UTF-16. A later
    release may add routes, fields and enum values, and removes none.
  license: { name: MIT, identifier: MIT }
servers:
  - url: /
security:
  - apiToken: []

paths:
  /health:
    get:
      operationId: getHealth
      summary: Whether the Worker runs
      security: []
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties:
                  status: { const: ok }
                  version: { type: string }

  /doctor:
    get:
      operationId: getDoctor
      summary: Try each setting against its service
      parameters:
        - name: repo
          in: query
          description: Up to five `owner/repo`. Without any, some that the bot can reach.
          schema: { type: array, maxItems: 5, items: { type: string } }
      responses:
        "200":
          description: The checks. `ok` is false if one is an error.
          content:
            application/json:
              schema:
                type: object
                required: [ok, checks]
                properties:
                  ok: { type: boolean }
                  checks:
                    type: array
                    items:
                      type: object
                      required: [name, status, detail]
                      properties:
                        name: { type: string }
                        status: { enum: [ok, warning, error] }
                        detail: { type: string }
                        fix: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /webhook:
    post:
      operationId: postWebhook
      summary: Receive a delivery from GitHub
      description: >-
        A redelivery gets no second reply. An App asks again for a delivery that failed, at pauses that grow to
        four hours, while GitHub keeps it; for one that was malformed or too large, only twice.
      security: []
      parameters:
        - { name: X-Hub-Signature-256, in: header, required: true, schema: { type: string } }
        - { name: X-GitHub-Event, in: header, required: true, schema: { type: string } }
        - { name: X-GitHub-Delivery, in: header, schema: { type: string } }
      requestBody:
        required: true
        x-max-bytes: 26214400
        content:
          application/json:
            schema: { type: object }
          application/x-www-form-urlencoded:
            schema: { type: object, required: [payload], properties: { payload: { type: string } } }
      responses:
        "200":
          description: The event needs no work.
          content:
            application/json:
              schema:
                type: object
                required: [status, reason]
                properties:
                  status: { const: ignored }
                  reason: { type: string }
        "202":
          description: The event is stored.
          content:
            application/json:
              schema:
                type: object
                required: [status, delivery]
                properties:
                  status: { const: accepted }
                  delivery: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /support/discord:
    post:
      operationId: postDiscordSupport
      summary: Receive an interaction from Discord
      security: []
      parameters:
        - { name: X-Signature-Ed25519, in: header, required: true, schema: { type: string } }
        - { name: X-Signature-Timestamp, in: header, required: true, schema: { type: string } }
      requestBody:
        required: true
        x-max-bytes: 1048576
        content:
          application/json:
            schema: { type: object }
      responses:
        "200":
          description: What Discord is to do, in its own format.
          content:
            application/json:
              schema: { type: object }
        default: { $ref: "#/components/responses/Problem" }

  /support/telegram:
    post:
      operationId: postTelegramSupport
      summary: Receive an update from Telegram
      security: []
      parameters:
        - { name: X-Telegram-Bot-Api-Secret-Token, in: header, required: true, schema: { type: string } }
      requestBody:
        required: true
        x-max-bytes: 1048576
        content:
          application/json:
            schema: { type: object }
      responses:
        "200":
          description: What Telegram is to do, in its own format.
          content:
            application/json:
              schema: { type: object }
        "204":
          description: The update is stored, or needs no work.
        default: { $ref: "#/components/responses/Problem" }

  /config/schema.json:
    get:
      operationId: getConfigSchema
      summary: The JSON Schema of .github/concierge.yml
      security: []
      responses:
        "200": { $ref: "#/components/responses/JsonSchema" }

  /triage:
    post:
      operationId: postTriage
      summary: The first reply to an issue, without GitHub
      requestBody:
        required: true
        x-max-bytes: 3162112
        content:
          application/json:
            schema: { $ref: "#/components/schemas/IssueText" }
      responses:
        "200":
          description: What the bot makes of the issue.
          content:
            application/json:
              schema:
                type: object
                required: [category, kind, severity, actionable, fields, missing, questions, comment, run]
                properties:
                  category: { $ref: "#/components/schemas/Category" }
                  kind: { enum: [bug, feature, question, docs] }
                  severity: { enum: [low, medium, high, critical] }
                  actionable: { type: boolean }
                  fields: { type: object, additionalProperties: { type: string } }
                  missing: { $ref: "#/components/schemas/Strings" }
                  questions: { $ref: "#/components/schemas/Strings" }
                  comment: { type: string, description: Empty if the bot would stay silent. }
                  findings: { type: array, description: "Empty, since this route does no research." }
                  run: { $ref: "#/components/schemas/Run" }
        default: { $ref: "#/components/responses/Problem" }

  /triage/critique:
    post:
      operationId: postCritique
      summary: Have the critic score questions, a summary, or a category and fields
      requestBody:
        required: true
        x-max-bytes: 1048576
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/IssueText"
              properties:
                questions:
                  type: array
                  items: { type: object, required: [text] }
                summary: { type: string }
                category: { $ref: "#/components/schemas/Category" }
                fields:
                  type: array
                  items: { type: object, required: [field, quote] }
      responses:
        "200":
          description: The score, which is null if the critic failed.
          content:
            application/json:
              schema:
                type: object
                required: [score, checks, problem]
                properties:
                  score: { type: [integer, "null"], minimum: 1, maximum: 5 }
                  checks: { $ref: "#/components/schemas/Checks" }
                  problem: { type: [string, "null"] }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/runs:
    parameters: &thread
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
      - $ref: "#/components/parameters/number"
    get:
      operationId: getRuns
      summary: What each agent saw, said, scored and cost
      responses:
        "200":
          description: The issue's turns, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [runs]
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/inbox:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    get:
      operationId: getInbox
      summary: The issues that need a maintainer, the most urgent first
      description: Without push access there are no drafts and no confidential entries.
      security: &readers [{ apiToken: [] }, { githubToken: [read] }, { actionsToken: [] }]
      parameters:
        - { name: from, in: query, description: The `next` of the page before., schema: { type: string } }
      responses:
        "200":
          description: Up to 25 entries, each checked against GitHub.
          content:
            application/json:
              schema:
                type: object
                required: [notice, entries, next, is_gathering]
                properties:
                  notice: { type: string, description: Tells a model that the other strings are data. }
                  entries: { type: array, items: { $ref: "#/components/schemas/InboxEntry" } }
                  next: { type: [string, "null"] }
                  is_gathering: { type: boolean, description: Older issues are still being read. }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/brief:
    parameters: *thread
    get:
      operationId: getIssueBrief
      summary: An issue with its precedents and its places in the code, for a coding agent
      description: A confidential issue needs push access, and gets no precedents or places.
      security: *readers
      responses:
        "200":
          description: People's texts are redacted, without hidden text, and cut at 8,000 characters.
          content:
            application/json:
              schema:
                type: object
                required: [notice, number, url, title, labels, is_confidential, report, summary, last_comment, precedents, places]
                properties:
                  precedents: { type: array, maxItems: 5, items: { $ref: "#/components/schemas/OlderIssue" } }
                  places: { type: array, items: { type: object, required: [path, line, url] } }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/similar:
    parameters: *thread
    get:
      operationId: getSimilar
      summary: The ten closest older issues
      responses:
        "200":
          description: The first call starts the index; `indexing` is true until it is full.
          content:
            application/json:
              schema:
                type: object
                required: [indexing, candidates]
                properties:
                  indexing: { type: boolean }
                  strong:
                    type: array
                    description: The candidates that are close enough for the bot to mention.
                    items: { type: integer }
                  candidates:
                    type: array
                    maxItems: 10
                    items:
                      type: object
                      required: [number, title, score]
                      properties:
                        number: { type: integer }
                        title: { type: string }
                        score: { type: number }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/suggestions:
    parameters: *thread
    get:
      operationId: getSuggestions
      summary: The kind and the labels that an issue's text suggests
      responses:
        "200":
          description: Until `ready`, the kind is the rules' and there are no labels. Nothing is written to GitHub.
          content:
            application/json:
              schema:
                type: object
                required: [ready, kind, learned_kind, kind_label, type, labels, unproven]
                properties:
                  ready: { type: boolean }
                  kind: { enum: [bug, feature, question, docs] }
                  learned_kind:
                    description: Null where the kind is the rules'.
                    type: [object, "null"]
                    required: [kind, confidence, because]
                    properties:
                      kind: { enum: [bug, feature, question, docs] }
                      confidence: &share { type: number, minimum: 0, maximum: 1 }
                      because: &olderIssues
                        description: The closest older issues that the maintainers gave the same.
                        type: array
                        items: { type: integer }
                  kind_label: { type: [string, "null"], description: The maintainers' label for this kind. }
                  type: { type: [string, "null"], description: Their native issue type for it. }
                  labels:
                    type: array
                    maxItems: 3
                    items: &suggestedLabel
                      type: object
                      required: [name, confidence, because]
                      properties:
                        name: { type: string }
                        confidence: *share
                        because: *olderIssues
                  unproven:
                    description: Labels that are more often right than wrong, but are not applied.
                    type: array
                    maxItems: 2
                    items: *suggestedLabel
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/refresh:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    post:
      operationId: refreshRepository
      summary: Read the issues that have changed now, as the daily pass does
      responses:
        "202": { description: The pass is queued. }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/learning:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    get:
      operationId: getLearning
      summary: What was learned from the repository's issues, and how it did in its tests
      responses:
        "200":
          description: The first call starts the fill; `ready` is false until that has been learned from.
          content:
            application/json:
              schema:
                type: object
                required: [ready, issues, wanted_precision, labels, kind, asked, never_asked, boilerplate]
                properties:
                  ready: { type: boolean }
                  issues: { type: integer }
                  wanted_precision: *share
                  labels:
                    type: array
                    items:
                      type: object
                      required: [name, role, examples, precision, coverage, applied]
                      properties:
                        name: { type: string }
                        role: { enum: [subject, kind, process] }
                        examples: { type: integer }
                        precision: &testedShare { type: [number, "null"], minimum: 0, maximum: 1 }
                        tested: { type: integer, description: About how many suggestions `precision` rests on. }
                        coverage: *share
                        applied: { type: boolean }
                  kind:
                    type: object
                    required: [examples, accuracy, rules_accuracy, used, labels, types]
                    properties:
                      examples: { type: object, additionalProperties: { type: integer } }
                      accuracy: *testedShare
                      rules_accuracy: *testedShare
                      used: { type: boolean }
                      labels: { type: object, additionalProperties: { type: string } }
                      types: { type: object, additionalProperties: { type: string } }
                  asked:
                    type: array
                    items:
                      type: object
                      required: [field, times]
                      properties:
                        field: { type: string }
                        times: { type: integer }
                  never_asked: { $ref: "#/components/schemas/Strings" }
                  boilerplate: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/events:
    parameters: *thread
    get:
      operationId: getThreadEvents
      summary: The unfinished and parked events of an issue or a pull request
      responses: &events
        "200": { $ref: "#/components/responses/Events" }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/issues/{number}/events/{id}/retry:
    parameters: &threadItem
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
      - $ref: "#/components/parameters/number"
      - $ref: "#/components/parameters/id"
    post:
      operationId: retryThreadEvent
      summary: Start a parked event of an issue or a pull request over, or hurry one that has failed
      responses: &retried
        "202": { $ref: "#/components/responses/Retried" }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/events:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    get:
      operationId: getRepositoryEvents
      summary: A repository's unfinished events, and the parked ones of its issues and pull requests
      responses: *events

  /repos/{owner}/{repo}/events/retry:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    post:
      operationId: retryParkedEvents
      summary: Start every parked event of a repository, its issues and its pull requests over
      responses:
        "202":
          description: How many are queued again.
          content:
            application/json:
              schema: { type: object, required: [retried], properties: { retried: { type: integer } } }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/events/{id}/retry:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
      - $ref: "#/components/parameters/id"
    post:
      operationId: retryRepositoryEvent
      summary: Start a parked event of a repository over, or hurry one that has failed
      responses: *retried

  /repos/{owner}/{repo}/pulls/{number}/prompt:
    parameters: *thread
    get:
      operationId: getPrompt
      summary: A pull request's open findings, as a prompt for a coding agent
      security: *readers
      parameters: &promptQuery
        - name: reviewers
          in: query
          description: >-
            A list of logins, coderabbit, copilot, gemini, cursor, greptile, codex, claude, humans, other_bots
            and checks, or all. The default is the repository's `review.reviewers`, or else all.
          schema: { type: string }
        - name: type
          in: query
          description: A list of Actionable, OutsideDiff and Nitpick.
          schema: { type: string }
        - name: min_severity
          in: query
          description: Unrated findings are left out, and counted.
          schema: { enum: [trivial, minor, major, critical] }
        - name: path
          in: query
          description: A list of up to 50 files, folders or globs.
          schema: { type: string }
        - name: include
          in: query
          description: "`additional` adds what asks for nothing. `all` drops and merges nothing."
          schema: { enum: [open, additional, all], default: open }
        - { name: format, in: query, schema: { enum: [markdown, json], default: markdown } }
        - name: via
          in: query
          description: How the prompt tells the agent to answer.
          schema: { enum: [http, command, mcp], default: http }
        - &runId
          name: run_id
          in: query
          description: The workflow run that asks, and is not waited for. An OIDC token names its own.
          schema: { type: string }
      responses: &prompt
        "200": { $ref: "#/components/responses/Prompt" }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/pulls/{number}/status:
    parameters: *thread
    get:
      operationId: getReviewStatus
      summary: Whether the review is done, counting every reviewer, or what stands in the way
      security: *readers
      parameters: [*runId]
      responses:
        "200":
          description: docs/review.md#when-it-is-done explains the blockers.
          content:
            application/json:
              schema:
                type: object
                required: [done, worth_waiting, head, open_findings, checks, blockers, notes]
                properties:
                  done: { type: boolean }
                  worth_waiting: { type: boolean, description: A blocker is `pending`. }
                  open_findings: { type: integer, description: "With the optional ones, and without checks." }
                  rounds: { type: integer }
                  checks: { enum: [passing, failing, running, none, unknown] }
                  blockers: &statusItems
                    type: array
                    items:
                      type: object
                      required: [kind, pending, message]
                      properties:
                        reviewer: { type: string }
                        kind:
                          enum:
                            [open_findings, unread, merge_conflict, reviewer_running, review_requested,
                            reviewer_expected, changes_requested, checks_failing, checks_running, round_limit,
                            unsorted, merge_blocked, merge_unknown, merge_risk, pre_merge_check,
                            reviewer_behind, reviewer_stopped, checks_unknown]
                  notes: *statusItems
        default: { $ref: "#/components/responses/Problem" }

  /prompt:
    post:
      operationId: postPrompt
      summary: The same prompt from saved JSON, without GitHub
      parameters: *promptQuery
      requestBody:
        required: true
        x-max-bytes: 26214400
        content:
          application/json:
            schema:
              type: [object, array]
              description: >-
                In the shapes of GitHub's REST or GraphQL API, the output of `gh pr view --json`, or a bare
                array of comments or reviews. Several such values may follow each other. The limits are 50,000
                items in a list, 20,000 findings, 4 MB or 100,000 lines in a body, and two million of `&`, `<`
                and `>`.
              properties:
                pull: { type: object }
                reviews: { type: array }
                comments: { type: array }
                issue_comments: { type: array }
                threads: { description: GraphQL's `reviewThreads`. They tell which threads are resolved. }
      responses: *prompt

  /repos/{owner}/{repo}/pulls/{number}/responses:
    parameters: *thread
    get:
      operationId: getResponsesSkeleton
      summary: A responses.json to fill in, with all that awaits an answer
      security: *readers
      parameters:
        - name: reviewers
          in: query
          description: As for the prompt.
          schema: { type: string }
      responses:
        "200":
          description: The skeleton.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ResponsesFile" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: postResponses
      summary: Check a responses.json, post its replies and keep the table
      description: >-
        A post is a job, and a pull request runs one at a time. The request waits up to 20 seconds, and gives 200
        with the outcome or 202. A pull request keeps 16 MB of answers and queues 50 posts.
      security: &pushers [{ apiToken: [] }, { githubToken: [push] }, { actionsToken: [] }]
      parameters:
        - $ref: "#/components/parameters/strict"
        - { name: dry_run, in: query, schema: { type: boolean, default: false } }
        - { name: verify, in: query, schema: { type: boolean, default: true } }
        - { name: resolve, in: query, schema: { enum: ["true", "false", answered, all], default: "false" } }
        - name: ask
          in: query
          description: A list of reviewers to ask for another look. With it, the body may be empty.
          schema: { type: string }
        - { name: Prefer, in: header, description: "`respond-async` gives 202 at once.", schema: { type: string } }
      requestBody: { $ref: "#/components/requestBodies/ResponsesFile" }
      responses:
        "200": { $ref: "#/components/responses/Job" }
        "202": { $ref: "#/components/responses/Job" }
        "422": { $ref: "#/components/responses/Rejected" }
        default: { $ref: "#/components/responses/Problem" }

  /repos/{owner}/{repo}/pulls/{number}/jobs/{id}:
    parameters: *threadItem
    get:
      operationId: getJob
      summary: The progress and outcome of a post
      security: *pushers
      responses:
        "200": { $ref: "#/components/responses/Job" }
        default: { $ref: "#/components/responses/Problem" }

  /responses/validate:
    post:
      operationId: validateResponses
      summary: Check a responses.json, without GitHub
      parameters:
        - $ref: "#/components/parameters/strict"
      requestBody: { $ref: "#/components/requestBodies/ResponsesFile" }
      responses:
        "200":
          description: The file has no errors.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Report" }
        "422": { $ref: "#/components/responses/Rejected" }
        default: { $ref: "#/components/responses/Problem" }

  /responses/schema.json:
    get:
      operationId: getResponsesSchema
      summary: The JSON Schema of responses.json
      security: []
      responses:
        "200": { $ref: "#/components/responses/JsonSchema" }

  /text:
    post:
      operationId: decodeText
      summary: A file in UTF-8 or UTF-16 as UTF-8, for the commands
      requestBody: { required: true, x-max-bytes: 26214400, content: { text/plain: {} } }
      responses:
        "200": { description: The text., content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Problem" }

  /mcp:
    post:
      operationId: postMcp
      summary: The routes of pull requests and the inbox, as tools of the Model Context Protocol
      description: >-
        Streamable HTTP without sessions, in the versions 2025-03-26 to 2026-07-28. The query, as in
        `?repo=acme/widgets`, gives the tools' defaults.
      security: [{ apiToken: [] }, { githubToken: [] }, { actionsToken: [] }]
      requestBody:
        required: true
        x-max-bytes: 10485760
        content: &jsonRpc
          application/json:
            schema: { type: [object, array], description: JSON-RPC 2.0. }
      responses:
        "200": { description: The replies., content: *jsonRpc }
        "202": { description: There was nothing to reply to. }
        "404": { description: An unknown method under revision 2026-07-28., content: *jsonRpc }
        "400":
          description: Not JSON-RPC, an unknown version of the protocol, or a header that contradicts the body.
          content:
            application/json:
              schema: { type: object }
            application/problem+json:
              schema: { $ref: "#/components/schemas/Problem" }
        default: { $ref: "#/components/responses/Problem" }

  /dashboard:
    get:
      operationId: getDashboard
      summary: The dashboard. The pages below it are for browsers, and no part of the API
      security: []
      responses:
        default:
          description: The inbox, or the form to sign in.
          content:
            text/html: {}
    post:
      operationId: pressInInbox
      summary: Takes the inbox's form. Its fields are for browsers, and no part of the API
      security: []
      responses:
        "303":
          description: On to the page that says what was written.
        default:
          description: A page that refuses, or asks first.
          content:
            text/html: {}

components:
  securitySchemes:
    apiToken: { type: http, scheme: bearer, description: The `API_TOKEN` setting. }
    githubToken:
      type: http
      scheme: bearer
      description: A user's own GitHub token, with the named right to the route's repository.
    actionsToken:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: A GitHub Actions OIDC token of the route's repository, with the Worker's origin as audience.

  parameters:
    owner: { name: owner, in: path, required: true, schema: { type: string } }
    repo: { name: repo, in: path, required: true, schema: { type: string } }
    number: { name: number, in: path, required: true, schema: { type: integer, minimum: 1 } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    strict:
      name: strict
      in: query
      description: Warnings become errors.
      schema: { type: boolean, default: false }

  requestBodies:
    ResponsesFile:
      required: true
      x-max-bytes: 5242880
      content:
        application/json:
          schema: { $ref: "#/components/schemas/ResponsesFile" }

  responses:
    Problem:
      description: >-
        What went wrong, and what to do about it. 429 comes with `Retry-After`, 502 means that GitHub failed or
        refused, and 503 names a setting that is missing or wrong.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    Rejected:
      description: The file has errors, and nothing was posted.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }, { $ref: "#/components/schemas/Report" }]
    JsonSchema:
      description: The schema.
      content:
        application/json:
          schema: { type: object }
        application/schema+json:
          schema: { type: object }
    Events:
      description: Oldest first.
      content:
        application/json:
          schema:
            type: object
            required: [events]
            properties:
              events: { type: array, items: { $ref: "#/components/schemas/Event" } }
    Retried:
      description: The event is queued again.
      content:
        application/json:
          schema:
            type: object
            required: [id, status]
            properties:
              id: { type: string }
              status: { const: waiting }
    Prompt:
      description: The prompt, or with `format=json` its findings.
      content:
        text/markdown: {}
        application/json:
          schema:
            type: object
            required: [findings, warnings, unparsed, summary]
            properties:
              findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
              unsorted: { type: array, items: { $ref: "#/components/schemas/Finding" } }
              warnings: { $ref: "#/components/schemas/Strings" }
              unparsed: { type: array, items: { type: object, required: [comment_id, text] } }
              summary:
                type: object
                required: [total, actionable, nitpick, outside_diff, review_status, left_out, other_reviewers, done]
                description: "`done`, `rounds`, `blockers`, `notes` and `checks` are the status's."
                properties:
                  review_status:
                    description: CodeRabbit's.
                    enum: [current, behind, running, skipped, rate-limited, paused, failed, none, unknown]
    Job:
      description: The job. After a post, `Location` has its address. A 200 can have the status `failed`.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Job" }

  schemas:
    Strings: { type: array, items: { type: string } }
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
    IssueText:
      type: object
      required: [title]
      properties:
        title: { type: string, maxLength: 1024 }
        body: { type: [string, "null"], maxLength: 262144 }
    Category:
      enum:
        - bug_report
        - runtime_error
        - build_issue
        - configuration_error
        - dependency_conflict
        - environment_setup
        - documentation_issue
        - feature_request
        - question
    Checks:
      type: array
      items:
        type: object
        required: [name, passed, evidence, by, essential]
    Run:
      type: object
      description: The record of one turn. In `shadow` mode it says what would have been written.
      required: [at, millis, trigger, mode, outcome, reason, round, asked, missing, notes, agents]
      properties:
        at: { type: string, format: date-time }
        millis: { type: integer }
        trigger: { type: string }
        mode: { enum: [comment, labels-only, shadow, "off"] }
        participant: { type: [string, "null"] }
        outcome:
          type: string
          description: >-
            Such as asked, answered, briefed, revised, escalated, updated, pointed_to_private_reporting,
            notified, reminded, closed, stopped, resumed, solved, lapsed, waiting or silent.
        reason: { type: string, description: "Why the turn ended so, silence included." }
        round: { type: integer }
        stage: { type: [string, "null"], description: Where the participant's conversation stands. }
        step: { enum: [ask, answer, duplicate, fixed, elsewhere, ready, null] }
        confidence: { enum: [sure, unsure, null] }
        draft: { type: [string, "null"], description: A reply that waits for a maintainer. }
        cited: { type: array, description: The older issues that the comment or the draft rests on. }
        attention: { enum: [asked_for_person, unread_answer, null] }
        category: { type: [string, "null"] }
        kind_reason: { type: [string, "null"] }
        is_kind_applied: { type: boolean, description: "False for a guess, which is only a suggestion." }
        severity: { type: [string, "null"] }
        severity_reason: { type: [string, "null"] }
        completeness: { type: [integer, "null"], description: "The share of the checklist that is supplied, to 100." }
        actionable: { type: boolean, description: Whether a maintainer can start on it. }
        is_security: { type: boolean }
        is_closed: { type: boolean }
        is_by_maintainer: { type: boolean }
        brief: { type: [string, "null"], description: "As it stands, posted or not. A vulnerability report has none." }
        duplicates: { type: array, description: The numbers of likely originals. }
        disputed: { type: array, description: The numbers of those that people have denied. }
        labels_added: { $ref: "#/components/schemas/Strings" }
        labels_removed: { $ref: "#/components/schemas/Strings" }
        type_set: { type: [string, "null"] }
        assigned: { $ref: "#/components/schemas/Strings" }
        suggestions: { type: array, description: "The learned labels, each with `confidence` and `because`." }
        asked: { $ref: "#/components/schemas/Strings" }
        missing: { $ref: "#/components/schemas/Strings" }
        comment: { type: [string, "null"] }
        comment_id: { type: [string, "null"] }
        notes: { $ref: "#/components/schemas/Strings" }
        suspected_injection: { type: [string, "null"] }
        agents:
          type: array
          items:
            type: object
            required: [agent, by, saw, said, reasoning, tools, checks, score, millis, usage]
            properties:
              agent: { enum: [triage, research, response, critic, orchestrator] }
              by: { enum: [code, model] }
              checks: { $ref: "#/components/schemas/Checks" }
              score: { enum: [1, 2, 3, 4, 5, unscored, null] }
              usage: { type: object, required: [calls, input_tokens, output_tokens, cost] }
    InboxEntry:
      type: object
      required: [number, title, url, author, labels, needs, is_confidential, report, likely_labels, older_issues]
      properties:
        needs:
          type: object
          description: Why it is here, the most urgent first.
          propertyNames: { enum: [security, critical, person, escalation, answer, draft, duplicate, fixed, labels] }
          additionalProperties: { type: object, required: [since, why] }
        last_comment: { type: [object, "null"], required: [author, at, text] }
        summary: { type: [string, "null"], description: "The brief, in Markdown." }
        draft: { type: [object, "null"], required: [text, is_edited, is_outdated] }
        likely_labels: { type: array, items: { type: object, required: [name, confidence, because] } }
        guessed_label: { type: [string, "null"], description: The label of a kind that is only a guess. }
        duplicate_of: { type: [integer, "null"] }
        fixed_by: { type: [integer, "null"], description: A merged pull request. }
        older_issues: { type: array, items: { $ref: "#/components/schemas/OlderIssue" } }
    OlderIssue:
      type: object
      required: [number, title, url, opening, end, answer]
      properties:
        opening: { type: string, description: The start of its report. }
        end: { type: string, description: "How it ended, in a few words." }
        answer: { type: [string, "null"], description: The maintainers' last word on it. }
    Event:
      type: object
      required: [id, kind, status, received_at, due_at, failures, cause]
      properties:
        id: { type: string }
        kind: { type: string }
        status: { enum: [waiting, started, parked] }
        received_at: { type: string, format: date-time }
        due_at: { type: [string, "null"], format: date-time }
        failures: { type: integer }
        cause: { type: [string, "null"] }
        number: { type: integer, description: "In a repository's list, the issue or pull request that it belongs to." }
    Finding:
      type: object
      required:
        [comment_id, key, reviewer, type, section, file, lines, severity, title, instructions, proposed_diff, url]
      properties:
        comment_id: { type: [string, "null"], description: Null for a failing check. }
        ref: { type: [string, "null"], description: What an entry answers. Null for a failing check. }
        key: { type: string, description: Tells the findings of one comment apart. It outlasts pushes. }
        reviewer: { type: string }
        type: { enum: [Actionable, OutsideDiff, Nitpick] }
        section:
          enum:
            [inline, review_body, issue_comment, listed, check, critical, major, minor, other, duplicate,
            failed_to_post, outside_diff, nitpick, combined, additional, follow_up, suppressed,
            previously_missed, unknown]
        file: { type: [string, "null"] }
        lines: { type: [string, "null"], pattern: '^\d+(-\d+)?$' }
        severity: { type: [string, "null"] }
        title: { type: string }
        instructions: { type: string }
        proposed_diff: { type: [string, "null"] }
        url: { type: [string, "null"] }
        outdated: { type: boolean, description: "`lines` then counts in an older commit." }
        side: { enum: [LEFT, null], description: "On a deleted line. `lines` then counts in the base." }
        diff_hunk: { type: [string, "null"], description: The end of the hunk of a deleted or outdated line. }
        same_fault: { type: array, items: { type: object, required: [comment_id, key, ref, reviewer, title] } }
        on_last_fix: { type: boolean, description: On lines that the last fix wrote. }
        optional: { type: boolean, description: "Past the limit of rounds, so it does not block." }
        status: { type: string, description: "`open`, `disputed`, `unsorted`, or with `include` why it is closed." }
    ResponsesFile:
      type: object
      description: >-
        `GET /responses/schema.json` has the whole schema. Letter case, separators in keys and unknown keys make
        no difference. An entry holds up to 1,000 `issues`.
      required: [responses]
      properties:
        response_protocol: { const: ACTION_ACCOUNTABILITY }
        responses: { type: array, items: { type: object } }
    Remarks:
      type: array
      items:
        type: object
        required: [pointer, message]
        properties:
          pointer: { type: string, format: json-pointer }
          comment_id: { type: string }
          message: { type: string }
    Report:
      type: object
      required: [errors, warnings]
      properties:
        errors: { $ref: "#/components/schemas/Remarks" }
        warnings: { $ref: "#/components/schemas/Remarks" }
    Change: { enum: [posted, updated, unchanged, failed, skipped, superseded, would_post, would_update] }
    Job:
      $ref: "#/components/schemas/Report"
      required: [id, status, created_at, progress, counts, entries]
      properties:
        id: { type: string }
        status: { enum: [queued, running, done, rejected, failed] }
        created_at: { type: string, format: date-time }
        progress: { type: object, required: [done, total] }
        waiting: { type: object, required: [reason] }
        failure: { type: object, required: [status, cause] }
        counts: { type: object, required: [posted, updated, unchanged, failed] }
        entries:
          type: array
          items:
            type: object
            required: [comment_id, status, place]
            properties:
              comment_id: { type: string }
              status: { $ref: "#/components/schemas/Change" }
              same_fault_as: { type: string }
              place: { enum: [thread, summary, table] }
              url: { type: string }
              cause: { type: string }
              beads: { type: object, additionalProperties: { enum: [verified, not_found, unverifiable] } }
        table:
          type: object
          required: [status]
          properties:
            status: { $ref: "#/components/schemas/Change" }
            cause: { type: string }
        resolved: { $ref: "#/components/schemas/Strings" }
        asked: { $ref: "#/components/schemas/Strings" }
        writes: { type: array, description: What a dry run would write. }
        description: { type: string, description: The description that a dry run would write. }
