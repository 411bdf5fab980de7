// The same work on @ai-hero/sandcastle, with a test gate. Arguments: its installed folder, and the agent.
import { execSync } from 'node:child_process';

const [installed, script] = process.argv.slice(2);
const { createSandbox } = await import(`${installed}/dist/index.js`);
const { noSandbox } = await import(`${installed}/dist/sandboxes/no-sandbox.js`);

const sandbox = await createSandbox({ branch: `sandcastle-${process.pid}`, sandbox: noSandbox() });
function play(role, after = '') {
  const agent = {
    name: role,
    env: {},
    captureSessions: false,
    buildPrintCommand: ({ prompt }) => ({ command: `HIVE_ROLE=${role} sh '${script}'${after}`, stdin: prompt }),
    parseStreamLine: (text) => [{ type: 'text', text }],
  };
  return sandbox.run({ agent, prompt: 'task' });
}
await play('planner');
await play('executor', ' && git commit -qam Change');
execSync('node --test test', { cwd: sandbox.worktreePath });
await play('reviewer');
await sandbox.close();
