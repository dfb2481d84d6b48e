# Copy this file to .github/concierge.yml and keep the keys that you want to change.

mode: comment # comment, labels-only, shadow or off
brief: after-conversation # or always
greeting: Thanks for taking the time to report this!
language: English
model: true
screenshots: true

replies: # post, draft or off
  ask: post
  answer: draft
  duplicate: post
  fixed: post
  elsewhere: "off"

saved_replies:
  distribution build:
    when: The reporter runs a build from a Linux distribution.
    text: Please try our own build first. Distributions patch it in ways that we cannot support.

escalate_to: [maintainer, acme/triage]
keep_asking_after_maintainer: false
bots: [welcome-robot]

assignees:
  critical: [maintainer]
  "area: gpu": [graphics-lead]

unanswered:
  remind_after_days: 7
  close_after_days: 21

skip:
  maintainers: true
  authors: [release-manager]
  labels: [tracking]

labels:
  needs_info: needs-info
  needs_triage: needs-triage
  categories: true
  severity:
    critical: "priority: critical"

learning:
  precision: 0.8
  allow: [regression]
  deny: [security, "team/*"]

fields:
  GPU driver version:
    question: Which version of the GPU driver do you have?
    hint: It is in the first line that `nvidia-smi` prints.
    need: helpful
    for: bug

categories:
  bug_report:
    label: "type: bug"
    checklist:
      version:
        question: What does `widget --version` print?
      operating_system:
        need: noted
      runtime_version:
        need: required
        weight: 15
  dependency_conflict:
    enabled: false

notify:
  - to: slack
    on: [critical, security, escalated, digest]
  - to: linear
    on: [actionable]
    labels: [bug]

research:
  similar_issues: true
  code: true
  docs: [README.md, docs/]
  web_for_private: false

review:
  prompt_after_review: false
  reviewers: []

limits:
  rounds: 3
  questions: 3
  needs_info_days: 14
  comments_per_user_per_hour: 5
  daily_tokens: 500000
  model_issues_per_author_per_day: 5
