import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withHook, withoutHook } from '../../../src/operations/hook/settings-file.ts';

const handler = { type: 'command', command: "/bin/node '/my tools/hive.js' hook codex --timeout 300", timeout: 330 };
const install = (text, more = {}) => withHook(text, { events: ['SessionStart', 'Stop'] }, { ...handler, ...more });
const commandsOf = (text) => parse(text).hooks.Stop.flatMap(({ hooks }) => hooks.map(({ command }) => command));
const MINE = '{"hooks":[{"type":"command","command":"beehive hook codex"}]}';

test.each([
  ['one line', `{"a":1,"hooks":{"Stop":[${MINE}]}}`],
  ['no hooks', '{\n  "a": 1\n}\n'],
  [
    'comments',
    `// Top\n{\n  "hooks": { // Mine\n    "Stop": [\n      ${MINE} // Last, really\n    ] /* , */\n  }\n  // End\n}\n`,
  ],
  ['only a comment', '{\n  // Nothing yet\n}\n'],
  ['CRLF and tabs', `{\r\n\t"hooks": {\r\n\t\t"Stop": [${MINE}]\r\n\t}\r\n}\r\n`],
  ['trailing commas', `{\n  "hooks": {\n    "Stop": [${MINE},],\n  },\n}`],
])('settings with %s get the hook once, and come back byte for byte', (_, text) => {
  const installed = install(text);
  expect(commandsOf(installed)).toEqual([...(text.includes(MINE) ? ['beehive hook codex'] : []), handler.command]);
  expect(/(?<!\r)\n/.test(installed)).toBe(!text.includes('\r'));
  expect(install(installed)).toBe(installed);
  expect(withoutHook(installed)).toBe(text);
});

test('an earlier installation is replaced', () => {
  const moved = install(install('{}'), { command: '/opt/hive.js hook codex' });
  expect(commandsOf(moved)).toEqual(['/opt/hive.js hook codex']);
  expect(() => JSON.parse(moved)).not.toThrow();
});

test("a handler that the user put into Hive's group stays", () => {
  const text = `{"hooks":{"Stop":[{"matcher":"","hooks":[ // Both\n${JSON.stringify(handler)},{"command":"mine"}]}]}}`;
  expect(commandsOf(withoutHook(text))).toEqual(['mine']);
});

test.each([
  ['{\n"a": }', 'line 2'],
  ['[]', 'JSON object'],
  ['{"hooks": []}', '"hooks" is not an object'],
  ['{"hooks": {"Stop": {}}}', '"hooks.Stop" is not a list'],
])('%j is refused', (text, cause) => {
  expect(() => install(text)).toThrow(cause);
});
