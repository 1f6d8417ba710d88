"""A GitHub Actions workflow that gates another project's merges."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from harness.errors import Error
from harness.git import main_branches

_DISTRIBUTION = "filecheck-harness"
_WHEELS = ".github/harness"
_TEXT = """\
name: Gate

on:
  pull_request:
  merge_group:
  # A pull request can read only its own caches and those of its base branch.
  push:
    branches: [{branches}]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2  # a pull request is checked out as a merge, whose first parent is its base
      - uses: actions/setup-python@v7
        with:
          python-version: "{python}"
{build}
      - name: Install the harness
        env:
          HARNESS: {requirement}
        run: pip install "$HARNESS"
      - uses: actions/cache/restore@v6
        with:
          path: ~/.cache/harness
          key: verdicts-{run}
          restore-keys: verdicts-
      - name: Gate
        env:
          SUITE: {suite}
        run: harness gate --markdown=summary.md -- "$SUITE"
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: ~/.cache/harness
          key: verdicts-{run}
      - name: Summary
        if: always()
        run: test ! -e summary.md || cat summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Review
        if: always() && github.event_name == 'pull_request'
        env:
          SUITE: {suite}
        run: |
          harness review --base=HEAD^ --markdown=review.md -- "$SUITE"
          cat review.md >> "$GITHUB_STEP_SUMMARY"
"""
_BUILD = "      # Build or install the programs that the tests run, here."


def workflow_file(root: Path) -> Path:
    return root / ".github" / "workflows" / "harness.yml"


def workflow(root: Path, suite: Path) -> str:
    """May put a wheel in the repository: see `_requirement`."""
    project = root / "pyproject.toml"
    is_package = (root / "setup.py").exists() or (
        project.exists() and b"[project]" in project.read_bytes()
    )
    return _TEXT.format(
        branches=", ".join(map(_quoted, main_branches(root))),
        python="{}.{}".format(*sys.version_info),
        build=f"{_BUILD}\n      - run: pip install ." if is_package else _BUILD,
        run="${{ github.run_id }}-${{ github.run_attempt }}",
        requirement=_quoted(_requirement(root)),
        suite=_quoted(Path(os.path.relpath(suite.resolve(), root)).as_posix()),
    )


def _quoted(text: str) -> str:
    if "${{" in text:
        raise Error(f"GitHub would take '{text}' for an expression")
    return json.dumps(text)


def _requirement(root: Path) -> str:
    """Where this copy came from. If that is on this machine alone, the repository gets a wheel."""
    ours = distribution(_DISTRIBUTION)
    origin = json.loads(ours.read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url", Path(__file__).parents[2].as_uri()), origin.get("vcs_info")
    if vcs:
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if "file:" not in url.partition("/")[0]:
        return str(url)
    if not (origin or Path(__file__).parents[2].joinpath("setup.cfg").exists()):
        return f"{_DISTRIBUTION}=={ours.version}"  # from a package index
    command = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", _WHEELS, url]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode:
        raise Error(f"this failed: {shlex.join(command)}", excerpt=done.stderr.rstrip())
    return f"{_WHEELS}/{_DISTRIBUTION.replace('-', '_')}-{ours.version}-py3-none-any.whl"
