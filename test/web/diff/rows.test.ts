import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import parseDiff from 'parse-diff';
import { expect, test } from 'vitest';
import { blocksOf } from '../../../web/src/diff/rows.ts';

const LINES = Array.from({ length: 60 }, (_, index) => `line ${index + 1}`);

function chunksBetween(before, after) {
  const cwd = mkdtempSync(join(tmpdir(), 'rows-'));
  for (const [name, lines] of Object.entries({ before, after })) writeFileSync(join(cwd, name), lines.join('\n'));
  return parseDiff(spawnSync('git', ['diff', '--no-index', 'before', 'after'], { cwd, encoding: 'utf8' }).stdout)[0]
    .chunks;
}

test.each([
  ['lines added and removed far apart', LINES, LINES.toSpliced(40, 5).toSpliced(10, 0, 'one', 'two')],
  ['the first and the last line changed', LINES, LINES.with(0, 'first').with(-1, 'last')],
  ['an emptied file', LINES, []],
  ['a filled file', [], LINES],
])('with everything revealed, %s gives both sides whole and rightly numbered', (_, before, after) => {
  const blocks = blocksOf(chunksBetween(before, after), after, [{ from: 1, to: Number.POSITIVE_INFINITY }]);
  const lines = blocks.flatMap((block) => block.lines);
  for (const [side, texts] of Object.entries({ before, after })) {
    const shown = lines.filter((line) => line[side]).map((line) => [line[side], line.text]);
    expect(shown).toEqual(texts.map((text, index) => [index + 1, text]));
  }
});
