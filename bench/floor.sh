#!/bin/sh
# The least that any such tool must do. Arguments: the agent, and a folder for the worktree.
set -e
git worktree add -q -b "floor-$$" "$2"
(
  cd "$2"
  echo task | HIVE_ROLE=planner sh "$1"
  echo task | HIVE_ROLE=executor sh "$1"
  git commit -qam Change
  node --test test
  echo task | HIVE_ROLE=reviewer sh "$1"
)
git worktree remove --force "$2"
