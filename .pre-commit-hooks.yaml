- id: hive-check
  name: Hive check
  description: Proves the commits of a push, and finds tests that were skipped, removed or weakened
  entry: hive hook git
  language: system
  stages: [pre-push]
  pass_filenames: false
  always_run: true
