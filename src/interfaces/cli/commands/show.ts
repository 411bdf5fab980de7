import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import { UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { openProject } from '../../../operations/project.ts';
import { receiptOf } from '../../../orchestration/runs/inspect.ts';
import { receiptAsMarkdown, receiptAsText } from '../../../services/receipts/render.ts';
import { type GlobalOptions, lines, paint, present, table } from '../terminal.ts';
import { markOf } from '../views/progress.ts';
import { renderNext, renderOutcome } from '../views/result.ts';
import { formatTime } from '../views/runs.ts';

function renderSteps({ steps }: RunResult): string {
  return table(
    steps.map(({ outcome, phase, agent, ms, message = '' }) => [
      `${markOf(outcome)} ${phase}`,
      agent ?? '',
      formatDuration(ms),
      firstLine(message, 200),
    ]),
  );
}

export async function show(run: string | undefined, options: GlobalOptions & { markdown?: boolean }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const result = project.runs.find(run);
  const receipt = await receiptOf(project, result);
  if (options.markdown && !receipt) throw new UsageError(`Run ${result.id} is ${result.status} and has no receipt.`);
  present(options, { ...result, receipt }, (shown) => {
    if (options.markdown && shown.receipt) return receiptAsMarkdown(shown.receipt);
    return lines(
      `${paint('bold', `Run ${shown.id}`)}  ${shown.title}`,
      paint(
        'dim',
        `${shown.intent}, ${shown.workflow}, from ${shown.base.slice(0, 8)}, ${formatTime(shown.startedAt)}`,
      ),
      renderSteps(shown),
      '',
      shown.receipt && `${receiptAsText(shown.receipt)}\n`,
      renderOutcome(shown),
      renderNext(shown),
    );
  });
  return 0;
}
