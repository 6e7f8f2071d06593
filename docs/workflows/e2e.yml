# The default profile, on each push to main.
name: E2E

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  e2e:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - run: npx --no -- greenroom install
      - run: npx --no -- greenroom test
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: greenroom-results
          path: greenroom-results/
          retention-days: 14
