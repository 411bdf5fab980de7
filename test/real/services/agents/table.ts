import { readFileSync, writeFileSync } from 'node:fs';
import { hostEnvironment } from '../../../support/host.ts';
import { CASES } from './cases.ts';

const PAGE = new URL('../../../../docs/internals/agent-failures.md', import.meta.url);
const TABLE = /^\| Case \|.*\n(\|.*\n)+/m;
const ROWS = ['version', ...Object.keys(CASES)];

/** Agent, then row, then cell. */
function readTable(page) {
  const [[, ...agents], , ...rows] = TABLE.exec(page)[0]
    .trim()
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  return Object.fromEntries(
    agents.map((agent, column) => [agent, Object.fromEntries(rows.map(([row, ...cells]) => [row, cells[column]]))]),
  );
}

function writeTable(page, table) {
  const agents = Object.keys(table);
  const rows = [
    ['Case', ...agents],
    ['---', ...agents.map(() => '---')],
    ...ROWS.map((row) => [row, ...agents.map((agent) => table[agent][row] ?? 'n/a')]),
  ];
  writeFileSync(PAGE, page.replace(TABLE, rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('')));
}

/** What the docs say of a case with this version of the agent. With HIVE_TEST_RECORD, they first take what was seen. */
export function recordedCell({ name, version }, row, seen) {
  const page = readFileSync(PAGE, 'utf8');
  const table = readTable(page);
  if (table[name]?.version !== version) table[name] = { version };
  if (hostEnvironment.HIVE_TEST_RECORD) {
    table[name][row] = seen;
    writeTable(page, table);
  }
  return table[name][row];
}
