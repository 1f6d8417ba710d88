# For other repositories; docs/gate.md shows how to use it.
- id: harness-gate
  name: harness gate
  description: Run the merge gate on the tests that a commit touches
  entry: harness gate
  language: python
  files: \.ll$
  exclude: (^|/)Inputs/
  require_serial: true
