#!/bin/sh
# Writes a sample of the present store format, made by the built CLI, to the folder given.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
cli=$(cd "$(dirname "$0")/../dist" && pwd)/hive.js
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/repo"
for tool in node git sh; do ln -s "$(command -v $tool)" "$work/bin/$tool"; done
printf '[user]\nname = Sample\nemail = sample@example.com\n' >"$work/.gitconfig"
bare() { env -i PATH="$work/bin" HOME="$work" "$@"; }
hive() { bare node "$cli" "$@"; }

cd "$work/repo"
cat >hive.yaml <<'YAML'
agents:
  writer: { type: command, command: [sh, -c, 'echo "$HIVE_TASK_TITLE" > note.txt'] }
  reader: { type: command, command: [sh, -c, 'echo ''{"verdict": "pass", "score": 90}'''] }
checks: { test: test -s note.txt }
limits: { revisions: 0 }
workflows:
  audited: [executor, { phase: audit, run: exit 1 }]
  gated: [executor, tester, approval, reviewer]
YAML
bare git init -qb main
bare git add -A
bare git commit -qm Start
hive run 'Write one'
hive run 'Write two' -w audited || [ $? = 1 ]
hive run 'Write three' -w gated || [ $? = 4 ]
hive board add 'A task' --after t1
hive board comment t2 'A remark'
hive memory add 'A lesson'
bare git bundle create -q "$out/repository.bundle" --branches --glob=refs/hive
cp .git/hive/hive.db .git/hive/diagnostics.jsonl "$out"
