import { formatSpend } from '../../../base/text/spend.ts';
import { openProject } from '../../../operations/project.ts';
import { type CostReport, costReport } from '../../../operations/reports/cost.ts';
import { type GlobalOptions, lines, paint, present } from '../terminal.ts';
import { renderSpend } from '../views/spend.ts';

const UNKNOWN =
  'A call of unknown cost counts towards no cap in money. Where tokens are known, give the agent a "price".';

function renderCost({ rows, total }: CostReport): string {
  if (rows.length === 0) return 'No agent has been called yet.';
  return lines(
    renderSpend(rows),
    `${paint('bold', 'Total')}: ${formatSpend(total)}`,
    total.callsOfUnknownCost > 0 && paint('dim', UNKNOWN),
  );
}

export async function cost(options: GlobalOptions & Pick<CostReport, 'by'>): Promise<number> {
  present(options, costReport(await openProject(options.C ?? '.'), options.by), renderCost);
  return 0;
}
