# For other repositories; docs/adopting.md shows how to use them.
- id: harness-audit
  name: harness audit
  description: Look for lost checks in the tests that a commit touches, without running them
  entry: harness audit --touched
  language: python
  require_serial: true

# It runs the project's compiler, so it needs the project's environment, with the harness in it.
- id: harness-gate
  name: harness gate
  description: Run the merge gate on the tests that a commit touches
  entry: harness gate --touched
  language: system
  require_serial: true
