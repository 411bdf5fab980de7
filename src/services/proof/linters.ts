import type { Check } from './check.ts';

const LINTER =
  /lint|format|fmt|style|prettier|biome|ruff|flake8|black|mypy|pyright|clippy|\bvet\b|type-?check|^types\b|noEmit/i;

/** Whether a check reads like a linter or a type checker. One that was seen to run tests is more than that. */
export function isLinter({ name, run }: Check): boolean {
  return LINTER.test(`${name} ${run}`);
}
