import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { apiAgent } from '../../../../src/services/agents/api/agent.ts';
import { say, startModel } from '../../../real/support/model.ts';

export const KEY = 'dummy-key-for-tests';

/** A checkout with these files, next to a secret, and an api agent on a scripted model. */
export async function openScene(files = {}, settings = {}) {
  const root = mkdtempSync(join(tmpdir(), 'api-'));
  const cwd = join(root, 'checkout');
  mkdirSync(cwd);
  for (const [path, content] of Object.entries({ '../outside/secret.txt': 'swordfish', ...files })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  execFileSync('sh', ['-c', 'git init -q && git add .'], { cwd });
  const model = await startModel();
  vi.stubEnv('TEST_KEY', KEY);
  onTestFinished(() => vi.unstubAllEnvs() && model.stop());

  async function call(overrides = {}) {
    const seen = { log: '', activities: [], usage: undefined };
    const baseUrl = `${model.url}/${settings.provider === 'gemini' ? 'v1beta' : 'v1'}`;
    const result = await apiAgent({
      type: 'api',
      baseUrl,
      model: 'scripted',
      apiKeyEnv: 'TEST_KEY',

      ...settings,
    }).call({
      role: 'executor',
      prompt: 'Do the task.',
      cwd,
      access: 'write',
      env: { HIVE_ROLE: 'executor' },
      scratch: root,
      patienceMs: 0,
      signal: new AbortController().signal,
      log(text) {
        seen.log += text;
      },
      activity: (text) => seen.activities.push(text),
      usage(usage) {
        seen.usage = usage;
      },
      ...overrides,
    });
    return { ...result, ...seen };
  }

  /** Has the model make these tool calls in one turn, and gives what it was told of each. */
  async function use(calls, overrides = {}) {
    const toolCalls = calls.map(([name, input]) => ({
      name,
      arguments: typeof input === 'string' ? input : JSON.stringify(input),
    }));
    model.script({ toolCalls }, say('Done.'));
    const result = await call(overrides);
    if (result.outcome !== 'passed') throw new Error(result.message);
    return model.requests
      .at(-1)
      .messages.filter(({ role }) => role === 'tool')
      .map(({ content }) => content);
  }

  return { cwd, model, call, use, read: (path, encoding = 'utf8') => readFileSync(join(cwd, path), encoding) };
}
