import { readdir } from 'node:fs/promises';
import { messageOf } from '../../../core/errors.ts';
import { fields, git, tryGit } from '../../workspace/git.ts';
import type { AgentCall } from '../agent.ts';
import { readOnBase } from '../programs/claude/base-file.ts';
import { confine } from './tools/confine.ts';
import { readText } from './tools/text-file.ts';

const MAX_GUIDE_CHARACTERS = 32_000;
const MAX_NESTED_GUIDES = 50;

const INTRODUCTION =
  'You are a software engineer working alone in a checkout of a git repository. Nobody can answer questions. ' +
  'Paths are relative to its root. Look at the code before you judge or change it. ' +
  'Your first message without a tool call ends your work and is your reply: give it the form that the task asks for.';

const ACCESS = {
  read: 'You can only read: you cannot change files or run commands.',
  write: 'Make your changes in the files, and run the relevant tests. Do not commit: that is done for you.',
};

async function readInCheckout(cwd: string, name: string): Promise<string> {
  return (await readText(await confine(cwd, name))).text.replaceAll('\r\n', '\n');
}

/** From the base where there is one, so that an executor cannot write its reviewer's instructions. */
async function rootGuide({ cwd, project, log }: AgentCall, limit: number): Promise<string> {
  const names = project
    ? fields(await git(project.root, ['ls-tree', '-z', '--name-only', project.base]))
    : await readdir(cwd);
  const name = names.sort().find((entry) => entry.toLowerCase() === 'agents.md');
  if (!name) return '';
  try {
    const text = await (project ? readOnBase(project, name) : readInCheckout(cwd, name));
    if (text === undefined) throw new Error('It is no file of this repository.');
    const rest = text.length > limit ? `\n[Read the rest of ${name} yourself.]` : '';
    return `Follow the repository's ${name}:\n\n${text.slice(0, limit)}${rest}`;
  } catch (error) {
    log(`${name} is not followed: ${messageOf(error)}\n`);
    return '';
  }
}

async function nestedGuides({ cwd }: AgentCall): Promise<string> {
  const paths = fields((await tryGit(cwd, ['ls-files', '-z', '--', ':(icase)*/AGENTS.md'])).stdout);
  const list = paths.slice(0, MAX_NESTED_GUIDES).join(', ');
  return list && `Before you work in a folder with an AGENTS.md of its own, read and follow it: ${list}`;
}

export async function instructionsFor(call: AgentCall, contextWindow: number): Promise<string> {
  const limit = Math.min(MAX_GUIDE_CHARACTERS, Math.floor(contextWindow / 2));
  const guides = await Promise.all([nestedGuides(call), rootGuide(call, limit)]);
  return [INTRODUCTION, ACCESS[call.access], ...guides].filter(Boolean).join('\n\n');
}
