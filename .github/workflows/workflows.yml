# Checks this repository's workflows, and those that the manual offers.
name: Workflows

on:
  push:
    paths: [".github/workflows/**", "docs/workflows/**"]
  pull_request:
    paths: [".github/workflows/**", "docs/workflows/**"]

permissions:
  contents: read

jobs:
  actionlint:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 .github/workflows/*.yml docs/workflows/*.yml
