import { plain } from '../../../base/text/plain.ts';
import type { Explanation } from '../../../services/proof/prove.ts';
import { lines, paint } from '../terminal.ts';

export function renderExplanation({ files, plan }: Explanation): string {
  const width = Math.min(50, Math.max(0, ...files.map(({ path }) => path.length)));
  return lines(
    '',
    ...files.map(
      ({ path, role, reason }) => `  ${role.padEnd(7)}  ${plain(path).padEnd(width)}  ${paint('dim', plain(reason))}`,
    ),
    '',
    ...plan.map((step) => `  ${plain(step)}`),
  );
}
