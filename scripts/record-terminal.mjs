// Writes docs/terminal.svg from a real session of the built CLI. This script makes the edits; no agent takes part.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';

const FILES = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'clamp.js': 'export const clamp = (n, low, high) => Math.max(n, low);\n',
  'clamp.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { clamp } from './clamp.js';
test('raises low values', () => assert.equal(clamp(-5, 0, 10), 0));
test('lowers high values', () => assert.equal(clamp(50, 0, 10), 10));
`,
};
const SESSION = [
  `sed -i "s/test('lowers/test.skip('lowers/" clamp.test.js`,
  'npm test > /dev/null && echo "All tests pass."',
  'hive check',
  `git restore . && sed -i 's/Math.max(n, low)/Math.min(&, high)/' clamp.js`,
  'hive check',
];
const COLUMNS = 104;
const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [8.45, 20, 20];
const COLOURS = [
  [/^\$ /, '#79c0ff'],
  [/^failed/, '#ff7b72'],
  [/^↩/, '#e3b341'],
  [/^(checked|✓)/, '#56d364'],
];

function record(folder) {
  const [bin, home, cwd] = ['bin', 'home', 'project'].map((name) => join(folder, name));
  for (const path of [bin, home, cwd]) mkdirSync(path);
  for (const tool of ['sh', 'git', 'sed', 'node', 'npm']) symlinkSync(which.sync(tool), join(bin, tool));
  symlinkSync(join(dirname(import.meta.dirname), 'dist/hive.js'), join(bin, 'hive'));
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Ada\nemail = ada@example.com\n');
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  const options = { cwd, env: { PATH: bin, HOME: home, npm_config_update_notifier: 'false' }, encoding: 'utf8' };
  execFileSync('sh', ['-c', 'git init -q -b main && git add . && git commit -qm Start'], options);
  const runs = SESSION.map((command) => ({ command, ...spawnSync('sh', ['-c', `(${command}) 2>&1`], options) }));
  const text = runs
    .map(({ command, stdout }) => `$ ${command}\n${stdout}${command === 'hive check' ? '\n' : ''}`)
    .join('');
  if (runs.map(({ status }) => status).join() !== '0,0,1,0,0') throw new Error(`The session went wrong:\n${text}`);
  // On a terminal, a step's result replaces the line that says that it has started.
  return text
    .trimEnd()
    .split('\n')
    .filter((line) => !line.startsWith('… '));
}

function draw(lines) {
  const rows = lines.flatMap((line) => {
    const fill = COLOURS.find(([pattern]) => pattern.test(line))?.[1] ?? '#d1d7e0';
    return (line.match(new RegExp(`.{1,${COLUMNS}}(?= |$)|.{${COLUMNS}}`, 'gu')) ?? ['']).map((text) => ({
      text,
      fill,
    }));
  });
  const [width, height] = [Math.ceil(COLUMNS * CELL_WIDTH), rows.length * LINE_HEIGHT].map((size) => size + 2 * MARGIN);
  const texts = rows.map(({ text, fill }, index) => {
    const escaped = text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    return `<text x="${MARGIN}" y="${MARGIN + 14 + index * LINE_HEIGHT}" fill="${fill}" xml:space="preserve">${escaped}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">
<title>hive check refuses a change that skips a test, and passes the real fix</title>
<rect width="${width}" height="${height}" rx="8" fill="#0d1117"/>
${texts.join('\n')}
</svg>
`;
}

const folder = mkdtempSync(join(tmpdir(), 'hive-recording-'));
try {
  writeFileSync(new URL('../docs/terminal.svg', import.meta.url), draw(record(folder)));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
