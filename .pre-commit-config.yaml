repos:
  - repo: local
    hooks:
      - id: harness-gate
        name: harness gate
        entry: harness gate --strict
        language: system
        files: ^(harness|tests)/
        pass_filenames: false
