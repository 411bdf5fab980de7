import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentCall } from '../../agent.ts';
import { uncommittedGuards } from './guards.ts';
import { rulesForReading, rulesForWriting } from './rules.ts';
import { localMcpServers, projectSettings } from './settings.ts';

/** Files keep keys out of the list of processes. */
async function save({ scratch }: AgentCall, name: string, content: string | object): Promise<string> {
  const file = join(scratch, name);
  await writeFile(file, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
  return file;
}

async function forWriting(call: AgentCall, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { project, cwd, scratch } = call;
  const mcpServers = project ? localMcpServers(project, env) : {};
  const rules = project && (await rulesForWriting(project));
  const settings = project && {
    ...(await projectSettings(project, cwd)),
    hooks: { PreToolUse: await uncommittedGuards(project, cwd) },
  };
  return [
    // Nobody is there to ask, and the shell can do all that the other tools can. On Windows it is PowerShell.
    ...[
      '--permission-mode',
      'acceptEdits',
      '--allowedTools',
      'Bash,PowerShell,Read,Glob,Grep,Skill,WebFetch,WebSearch',
    ],
    ...['--disallowedTools', 'EnterWorktree,Monitor,CronCreate,ScheduleWakeup'],
    ...['--add-dir', scratch, tmpdir()],
    ...(settings ? ['--settings', await save(call, 'settings.json', settings)] : []),
    ...(Object.keys(mcpServers).length > 0 ? ['--mcp-config', await save(call, 'mcp.json', { mcpServers })] : []),
    ...(rules ? ['--append-system-prompt-file', await save(call, 'rules.md', rules)] : []),
  ];
}

async function forReading(call: AgentCall): Promise<string[]> {
  const { project, cwd, replySchema } = call;
  const [settings, rules] = project ? await Promise.all([projectSettings(project, cwd), rulesForReading(project)]) : [];
  return [
    // Hooks and MCP servers can write too. `--restricted` would also drop a login that is kept in the user's settings.
    ...['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--strict-mcp-config'],
    ...['--setting-sources', 'user'],
    ...['--settings', await save(call, 'settings.json', { ...settings, disableAllHooks: true })],
    ...(rules ? ['--append-system-prompt-file', await save(call, 'rules.md', rules)] : []),
    ...(replySchema ? ['--json-schema', JSON.stringify(replySchema)] : []),
  ];
}

/** The arguments that give Claude Code the call's access, with the project's settings and rules. */
export function accessArguments(call: AgentCall, env: NodeJS.ProcessEnv): Promise<string[]> {
  return call.access === 'write' ? forWriting(call, env) : forReading(call);
}
