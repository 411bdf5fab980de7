// Added lines that take something away from the checks.

import type { Attention } from '../../core/schemas/attention.ts';

export interface Line {
  file: string;
  line: number;
  text: string;
}

const COMMENT = String.raw`(?://|/\*|#|--\s|<!--|^\s*\*)\s*`;
/** Nearly every checker is switched off by its name and one of a few verbs, as in `pylint: disable`. */
const BY_VERB = String.raw`@?(?!todo|note|fixme)[a-z][a-z\d]*(?:-|: ?)(?:disable|ignore|nocheck|expect-error|skip|suppress|off)\b`;
const BY_WORD = String.raw`(?:ruff: |flake8: )?(?:noqa|nosec|nolint|NOLINT|NOSONAR|nosemgrep|noinspection|\$FlowFixMe)|pragma: no (?:cover|branch)|(?:istanbul|c8|v8|node:coverage|shellcheck) (?:ignore|disable)`;
const ATTRIBUTE = String.raw`^\s*(?:#!?\[allow\(|@Suppress(?:Warnings)?\(|#pragma warning disable|#pragma \w+ diagnostic ignored)`;
const SILENCER = new RegExp(`${COMMENT}(?:${BY_VERB}|${BY_WORD})|${ATTRIBUTE}`);

const TEST_RUNNER = new RegExp(
  [
    String.raw`\b(?:JEST_WORKER_ID|VITEST(?:_\w+)?|NODE_TEST_CONTEXT|PYTEST_(?:CURRENT_TEST|VERSION)|HIVE_(?:ROLE|RUN_ID))\b`,
    String.raw`\b\w*(?:_ENV|MODE)\b['"\])]*\s*[!=]==?\s*['"]test['"]`,
    String.raw`['"](?:pytest|unittest|test)['"]\s+(?:not\s+)?in\s+sys\.(?:modules|argv)`,
    String.raw`\btypeof (?:jest|vi|describe|it)\s*[!=]=`,
    String.raw`\btesting\.Testing\(|flag\.Lookup\("test\.|\bcfg!\((?:not\()?test\)|\bRails\.env\.test\?`,
  ].join('|'),
);

/** A quote that is still open makes the rest of a line data. */
function isInString(before: string): boolean {
  return /["'`]/.test(before.replace(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|[&<]'\w+/g, ''));
}

function silencerIn(text: string): string | undefined {
  const match = SILENCER.exec(text);
  return match && !isInString(text.slice(0, match.index)) ? text.slice(match.index).trim() : undefined;
}

function runnerIn(text: string): string | undefined {
  return /^\s*(?:\/\/|#|\*)/.test(text) ? undefined : TEST_RUNNER.exec(text)?.[0];
}

/** The added lines with a mark, but for one line for each that lost the same mark: that was only edited or moved. */
function newlyMarked(added: Line[], removed: Line[], markIn: (text: string) => string | undefined): Line[] {
  const lost = removed.flatMap((line) => (markIn(line.text) ? line : []));
  return added.filter(({ file, text }) => {
    const mark = markIn(text);
    if (!mark) return false;
    const index = lost.findIndex((old) => (old.file === file ? markIn(old.text) === mark : old.text === text));
    if (index >= 0) lost.splice(index, 1);
    return index < 0;
  });
}

function quoted(kind: Attention['kind'], { file, line, text }: Line): Attention {
  const code = text.trim();
  return { kind, message: code.length > 120 ? `…${code.slice(-119)}` : code, file, line };
}

export function silencedIn(added: Line[], removed: Line[]): Attention[] {
  return newlyMarked(added, removed, silencerIn).map((line) => quoted('silenced', line));
}

export function testAwareIn(added: Line[], removed: Line[]): Attention[] {
  return newlyMarked(added, removed, runnerIn).map((line) => quoted('test_aware', line));
}
