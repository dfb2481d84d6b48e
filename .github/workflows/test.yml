name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      # A fixed version, so that a new clippy lint fails no unrelated change.
      - run: |
          rustup toolchain install 1.96.0 --profile default --target wasm32-unknown-unknown
          rustup default 1.96.0
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/concierge
            ~/.cargo/registry
            target
          key: rust-1.96.0-${{ hashFiles('Cargo.lock') }}
          restore-keys: rust-1.96.0-
      - run: npm test
