import { expect, test } from 'vitest';
import { refuseSharedInstalls } from '../../../src/services/checkouts/installers.ts';
import { commandsOf } from '../../../src/services/source/shell.ts';

test.each([
  [
    'a "b; c" *.js > out && d $E',
    [
      ['a', 'b; c', '*.js'],
      ['d', '$E'],
    ],
  ],
  ["# It's a comment\r\na \\\r\n b # too\r\nc", [['a', 'b'], ['c']]],
  ['node -e "a\nb" | c', [['node', '-e', 'a\nb'], ['c']]],
])('%j is split into commands', (script, commands) => {
  expect(commandsOf(script)).toEqual(commands);
});

test("an install that cannot be kept out of the user's environment is refused", () => {
  const refuse = (setup) => () => refuseSharedInstalls(commandsOf(setup));
  for (const setup of ['conda env update -f e.yml', 'uv pip install --system -e .', '~/venv/bin/pip install -e .']) {
    expect(refuse(`true && ${setup}`)).toThrow(`"${setup}" would change your own environment`);
  }
  expect(refuse('conda env update -p ./env -f e.yml && .venv/bin/pip install -e . && uv pip install .')).not.toThrow();
});
