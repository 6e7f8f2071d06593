# The default profile on four machines, with one verdict and one report. Require the `verdict` job.
name: E2E, in shards

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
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
      - run: npx --no -- greenroom test --shard ${{ matrix.index }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.index }}
          path: greenroom-results/
          overwrite: true
          retention-days: 14

  verdict:
    needs: shard
    # GitHub takes a skipped job for a passed one, so this runs whatever became of the shards.
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - run: npx --no -- greenroom report merge "$RUNNER_TEMP"/shards/*
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: greenroom-results
          path: greenroom-results/
          overwrite: true
          retention-days: 14
