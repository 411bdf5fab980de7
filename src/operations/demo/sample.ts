import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { loadConfig, mergeLayers } from '../../services/config/load.ts';
import type { Config, ConfigFile } from '../../services/config/schema.ts';
import { git } from '../../services/workspace/git.ts';
import { CODE, CODE_FILE, TEST_FILE, TESTS } from './cart.ts';

export interface Sample {
  root: string;
  scripted: boolean;
  /** With scripted agents, nothing of the user's own configuration is in it. */
  config: Config;
}

const RULES: ConfigFile = {
  checks: { test: 'node --test' },
  testChanges: 'nobody',
  strict: true,
  engine: { type: 'local' },
};

function scriptedTeam(): ConfigFile {
  const command = [process.execPath, fileURLToPath(new URL('demo-agent.js', import.meta.url))];
  return {
    agents: Object.fromEntries(['script-a', 'script-b'].map((name) => [name, { type: 'command', command }])),
    roles: { planner: 'script-b', executor: 'script-a', reviewer: 'script-b' },
  };
}

/** The sample needs no identity, and must not set off the user's hooks or signing key. */
async function commitAll(root: string): Promise<void> {
  await git(root, ['init', '--quiet', '--template=', '--initial-branch=main']);
  const settings = {
    'user.name': 'Hive demo',
    'user.email': 'demo@localhost',
    'commit.gpgSign': 'false',
    'core.autocrlf': 'false',
    'core.hooksPath': join(root, '.git', 'hooks'),
  };
  for (const setting of Object.entries(settings)) await git(root, ['config', ...setting]);
  await git(root, ['add', '--all', '--force']);
  await git(root, ['commit', '--quiet', '-m', 'Add a shopping cart']);
}

/** Makes a repository with one failing test in a new temporary folder. */
export async function createSample({ scripted }: { scripted: boolean }): Promise<Sample> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hive-demo-')));
  const values = { ...(scripted && scriptedTeam()), ...RULES };
  const files = {
    'package.json': `${JSON.stringify({ private: true, type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
    'hive.yaml': stringify(values, { aliasDuplicateObjects: false }),
    [CODE_FILE]: CODE,
    [TEST_FILE]: TESTS,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  await commitAll(root);
  return { root, scripted, config: scripted ? mergeLayers([{ source: 'demo', values }]) : await loadConfig(root) };
}
