// Follows each guide on a small project with default settings, and compares the output with the page's.
// With HIVE_RECORD=1, the pages take the output instead.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { hostEnvironment } from '../../support/host.ts';
import { HIVE } from '../../support/machine.ts';
import { AGENT, Project } from '../../support/project.ts';
import { MENDED, TESTS, writes } from '../../support/samples.ts';
import { withProgram, withUserConfig } from '../../support/user.ts';

const GUIDES = join(import.meta.dirname, '../../../docs/guides');
const FILES = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'src/clamp.js': MENDED,
  'test/clamp.test.js': TESTS,
};
const SERVER = `const { readFileSync } = require('node:fs');
require('node:http').createServer(({ url }, response) => {
  const pages = JSON.parse(readFileSync('pages.json', 'utf8'));
  response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html' }).end(pages[url]);
}).listen(process.env.HIVE_PORT);
`;

const adds = (name, body, call, expected) =>
  writes({
    [`src/${name}.js`]: `exports.${name} = ${body};\n`,
    [`test/${name}.test.js`]: `const { ${name} } = require('../src/${name}.js');
require('node:test').test('${name}', () => require('node:assert').equal(${call}, ${expected}));\n`,
  });
const LERP = adds('lerp', '(a, b, t) => a + (b - a) * t', 'lerp(2, 10, 0.25)', 4);
const MEAN = adds('mean', '(a, b) => (a + b) / 2', 'mean(2, 10)', 6);
const WRONG_LERP = adds('lerp', '(a, b, t) => a + b * t', 'lerp(2, 10, 0.25)', 4);

const PROJECTS = {
  'getting-started.md': { files: FILES },
  'check.md': { files: FILES },
  'chat.md': { files: FILES },
  'ci.md': { files: FILES },
  'task.md': { files: FILES, turns: { executor: [WRONG_LERP, LERP] } },
  'loop.md': { files: FILES, turns: { builder: [LERP, MEAN] } },
  'app.md': {
    files: { ...FILES, 'server.js': SERVER, 'pages.json': '{ "/": "<h1>Shop</h1>", "/cart": "<h1>Cart</h1>" }\n' },
  },
};

function projectFor(guide) {
  const project = new Project({ ...PROJECTS[guide], config: null });
  const agent = (name) => [name, { type: 'command', command: ['node', AGENT, project.outside, name] }];
  withUserConfig(project, JSON.stringify({ agents: Object.fromEntries(['agent-a', 'agent-b'].map(agent)) }));
  withProgram(project, 'hive', `exec node '${HIVE}' "$@"`);
  return project;
}

async function transcript(project, block) {
  let text = '';
  for (const command of block.match(/(?<=^\$ ).*/gm)) {
    const run = command.includes('RUN') ? (await project.json('runs'))[0].id : '';
    const options = { cwd: project.root, env: project.env, extendEnv: false, stdin: 'ignore', reject: false };
    const { stdout } = await execa('sh', ['-c', `(${command.replace('RUN', run)}) 2>&1`], options);
    // On a terminal, a step's result replaces the line that says that it has started.
    const lines = stdout.split('\n').filter((line) => stdout && !/^(\w{6} )?… /.test(line));
    text += [`$ ${command}`, ...lines, ''].join('\n');
  }
  return text
    .replaceAll(project.root, '~/project')
    .replaceAll(project.env.PATH, '~/bin')
    .replaceAll(project.env.HOME, '~');
}

async function hookReply(project, name) {
  const input = JSON.stringify({ hook_event_name: name, session_id: 'guide', cwd: project.root });
  const { stdout } = await project.start(['hook', 'claude'], { input }).ended;
  const { reason, systemMessage = '' } = JSON.parse(stdout || '{}');
  return `${reason ?? systemMessage}\n`;
}

/** A `console` block is run, one marked `file=PATH` is saved, and one marked `stop` is the hook's reply to a stop. */
async function follow(project, page) {
  let followed = page;
  for (const [whole, label, block] of page.matchAll(/^```(.+)\n([\s\S]*?)^```$/gm)) {
    const show = (text) => (followed = followed.replace(whole, () => `\`\`\`${label}\n${text}\`\`\``));
    if (label.includes('file=')) project.write({ [label.split('file=')[1]]: block });
    if (label === 'console') show(await transcript(project, block));
    if (block.includes('$ hive hook install claude')) await hookReply(project, 'SessionStart');
    if (label === 'text stop') show(await hookReply(project, 'Stop'));
  }
  return followed;
}

/** Leaves out times, versions, and the ids of commits and runs. */
function steady(text) {
  const runs = text.match(/(?<=^Run )\w{6}(?= {2})/gm) ?? [];
  return runs
    .reduce((rest, run) => rest.replaceAll(run, '_'), text)
    .replace(/\b\d+(\.\d+)?m?s\b|\d+\.\d+\.\d+|\b[\da-f]{8}\b/g, '_')
    .replace(/ +/g, ' ');
}

test.each(readdirSync(GUIDES))('%s shows what Hive prints', async (guide) => {
  const page = readFileSync(join(GUIDES, guide), 'utf8');
  expect(page).toContain('```console');
  const followed = await follow(projectFor(guide), page);
  if (hostEnvironment.HIVE_RECORD) writeFileSync(join(GUIDES, guide), followed);
  else expect(steady(followed)).toBe(steady(page));
});
