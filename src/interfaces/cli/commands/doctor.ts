import { resolve } from 'node:path';
import { type Checkup, examine } from '../../../operations/doctor/examine.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, table, tell } from '../terminal.ts';

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], problem: ['red', '✗'] } as const;

function renderCheckup({ findings }: Checkup): string {
  const rows = findings.flatMap(({ level, subject, message, remedy }) => {
    const [style, mark] = MARKS[level];
    const [first = '', ...rest] = [...message.split('\n'), ...(remedy ? [paint('cyan', `→ ${remedy}`)] : [])];
    return [[`${paint(style, mark)} ${subject}`, first], ...rest.map((line) => ['', line])];
  });
  const problems = findings.filter(({ level }) => level === 'problem').length;
  return lines(table(rows), '', `${problems || 'No'} ${problems === 1 ? 'problem' : 'problems'} found.`);
}

export async function doctor(options: GlobalOptions & { live?: boolean; checks?: boolean }): Promise<number> {
  if (options.live) tell('Making one small call to each agent…');
  const { live, checks } = options;
  if (checks) tell('Running the setup and the checks in a clean checkout…');
  const checkup = await examine(resolve(options.C ?? '.'), { live, checks, signal: stopSignal() });
  present(options, checkup, renderCheckup);
  return checkup.ok ? 0 : 1;
}
