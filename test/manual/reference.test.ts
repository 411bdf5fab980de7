// "npx vitest run test/manual --update" rewrites the generated parts of the manual.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { defineProgram } from '../../src/interfaces/cli/program.ts';
import { commandList, settingList, settings } from './pages.ts';

const ROOT = join(import.meta.dirname, '../..');
const MARK = '<!-- The rest is generated from the code: npx vitest run test/manual --update -->';
const PAGES = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

test.each([
  ['docs/reference/commands.md', commandList],
  ['docs/reference/configuration.md', settingList],
])('%s says what the code does', async (page, generate) => {
  const [introduction] = read(page).split(MARK);
  await expect(`${introduction}${MARK}\n\n${generate()}\n`).toMatchFileSnapshot(join(ROOT, page));
});

test('every setting has a description', () => {
  const bare = settings().filter(({ value }) => !value.description);
  expect(bare.map(({ key }) => key)).toEqual(['agents.NAME.type', 'engine.type']);
});

test('the first page of help describes a few commands, and names all', () => {
  let help = '';
  const program = defineProgram().configureOutput({ writeOut: (text) => (help += text) });
  program.outputHelp();
  const [, first, others] = help.split(/Start with:|More commands|Examples:/);
  const described = first.match(/(?<=^ {2})\w+/gm);
  expect(described).toEqual(['demo', 'check', 'hook', 'run', 'apply', 'loop', 'doctor']);
  const names = program.commands.map((command) => command.name());
  expect([...described, ...others.match(/\w+/g)]).toEqual(expect.arrayContaining(names));
});

test('the README lists every page', () => {
  expect(PAGES.filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

test.each(['README.md', 'CHANGELOG.md', ...PAGES])('the links of %s lead somewhere', (page) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return (
      anchor &&
      !read(target)
        .match(/(?<=^#+ ).*/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
