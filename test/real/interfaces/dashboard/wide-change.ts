// A change of 40 files, with every kind that a diff has to label.

import { MENDED, RED } from '../../../support/samples.ts';

const lines = (name, count) =>
  Array.from({ length: count }, (_, index) => `exports.${name}${index + 1} = ${index + 1};\n`).join('');
const MODULES = Array.from({ length: 33 }, (_, index) => `src/parts/part-${index + 10}.js`);

export const FILES = {
  ...RED,
  ...Object.fromEntries(MODULES.map((path) => [path, lines('value', 12)])),
  'src/long.js': lines('long', 200),
  'src/old-name.js': lines('moved', 10),
  'src/gone.js': 'exports.gone = true;\n',
  'src/untouched.js': lines('same', 50),
  'run.sh': 'echo hello\n',
};

export const FIRST_ATTEMPT = {
  write: {
    ...Object.fromEntries(MODULES.map((path) => [path, lines('value', 12).replace('= 6;', '= 60;')])),
    'src/clamp.js': MENDED,
    'src/long.js': lines('long', 200).replace('= 100;', '= 1000;'),
    'docs/größe "1".md': `# Size\n\n${'A very long line that has to wrap on any screen. '.repeat(6)}\n`,
  },
  sh: "mv src/old-name.js src/new-name.js; rm src/gone.js; chmod +x run.sh; printf '\\0\\1' > logo.png",
  say: 'Done.',
};

export const REVISION = { write: { 'src/long.js': lines('long', 200).replace('= 100;', '= 101;') }, say: 'Done.' };

/** The paths are absolute, as agents often give them: in this checkout, and in one on another machine. */
const REVIEW = {
  verdict: 'revise',
  score: 40,
  findings: [
    { message: 'Six became sixty.', file: '$PWD/src/parts/part-42.js', line: 6 },
    { message: 'This one depends on line 100.', file: '/elsewhere/work-1/src/long.js', line: 160 },
    { message: 'This caller was forgotten.', file: '$PWD/src/untouched.js', line: 25 },
  ],
};
export const OBJECTS = { sh: `cat <<END\n${JSON.stringify(REVIEW)}\nEND` };
