name: Gate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install -e .
      - uses: actions/cache/restore@v6
        with:
          path: ~/.cache/harness
          key: verdicts-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: verdicts-${{ matrix.shard }}-
      # Findings are left to the merge, which alone knows the whole suite.
      - run: GITHUB_ACTIONS=false harness gate --strict --shard="$SHARD/3" --json="shard-$SHARD.json" || test $? = 1
        env:
          SHARD: ${{ matrix.shard }}
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: ~/.cache/harness
          key: verdicts-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  # Make this job a required check. It must run even if a shard has failed: a job that is skipped
  # counts as passed.
  gate:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2  # a pull request is checked out as a merge, whose first parent is its base
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install -e '.[dev]'
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - run: |
          harness gate --merge shard-*.json --markdown=summary.md || status=$?
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
      - if: always() && github.event_name == 'pull_request'
        run: |
          harness review --base=HEAD^ --markdown=review.md
          cat review.md >> "$GITHUB_STEP_SUMMARY"
      - run: ruff check . && ruff format --check . && mypy && lint-imports && pytest
