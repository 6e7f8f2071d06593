# Builds and tries every package. They become artifacts of the run: nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binaries:
    strategy:
      fail-fast: false
      matrix:
        # A Linux binary needs the glibc that it was built with, or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup update stable
      - run: cargo build --locked --release
      - run: scripts/package.py npm wheel tarball
      - run: target/release/greenroom install
      - name: Try the npm packages
        run: |
          npm install --offline --prefix "$RUNNER_TEMP/npm" "$PWD"/dist/*.tgz
          scripts/try-installed "$RUNNER_TEMP/npm/node_modules/.bin/greenroom"
      - name: Try the wheel
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --no-index dist/*.whl
          scripts/try-installed "$RUNNER_TEMP/venv/bin/greenroom"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  crates:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: scripts/package.py crates
      - name: Try the crates
        run: |
          scripts/install-crates dist --root "$RUNNER_TEMP/cargo"
          scripts/try-installed "$RUNNER_TEMP/cargo/bin/greenroom"
      - uses: actions/upload-artifact@v4
        with:
          name: crates
          path: dist/
          if-no-files-found: error
