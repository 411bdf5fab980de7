import { shellWord } from '../../../base/text/shell-word.ts';
import type { RefusedChange } from '../../../operations/refusal.ts';
import type { Applied } from '../../../operations/runs/apply.ts';
import { indent, lines, paint } from '../terminal.ts';

export function renderRefusal(heading: string, { failure }: RefusedChange): string {
  return lines(`${paint('red', heading)}: ${failure.message}`, indent(failure.details) || null);
}

export function approveFlags(files: string[]): string {
  return files.map((file) => `--approve ${shellWord(file)}`).join(' ');
}

export function renderApplied(result: Applied, name: string): string {
  if (result.applied) {
    const how = result.staged
      ? 'the change is staged, and not committed'
      : `your branch is at ${result.tip.slice(0, 8)} (${result.how})`;
    return lines(
      `${paint('green', 'applied')}: ${how}`,
      result.kept &&
        `The executor removed your uncommitted work in ${result.kept.join(', ')}. It stays as you have it.`,
    );
  }
  const command = result.needsApproval && `hive apply ${shellWord(name)} ${approveFlags(result.needsApproval)}`;
  return lines(
    renderRefusal('not applied, nothing changed', result),
    command && `If those changes are right: ${paint('cyan', command)}`,
  );
}
