// Claude Code takes Hive's checkout for a new, untrusted project: it ignores the project's allow rules there, and
// finds neither the user's local settings nor the MCP servers added for the project. Hive passes these on.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { type ProjectAtBase, readOnBase } from './base-file.ts';

const list = z.array(z.string()).catch([]);
const text = z.string().optional().catch(undefined);

/** Commands that print or renew a credential. */
const HELPERS = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh'] as const;

const settingsFile = z.object({
  apiKeyHelper: text,
  awsAuthRefresh: text,
  awsCredentialExport: text,
  gcpAuthRefresh: text,
  model: text,
  env: z.record(z.string(), z.unknown()).catch({}),
  permissions: z.object({ allow: list, ask: list, deny: list }).catch({ allow: [], ask: [], deny: [] }),
  disabledMcpjsonServers: list,
});

const userState = z.object({
  projects: z.record(z.string(), z.object({ mcpServers: z.record(z.string(), z.unknown()).optional() }).catch({})),
});

export function readJson(file: string): unknown {
  return existsSync(file) ? parse(readFileSync(file, 'utf8').trim()) : undefined;
}

/** The shared settings, then the user's own. Shared ones that git does not track come from the user's checkout. */
async function readSettings(project: ProjectAtBase): Promise<z.infer<typeof settingsFile>[]> {
  const tracked = await readOnBase(project, '.claude/settings.json');
  const shared: unknown = tracked ? parse(tracked) : readJson(join(project.root, '.claude', 'settings.json'));
  const local = readJson(join(project.root, '.claude', 'settings.local.json'));
  return [shared, local].flatMap((value) => settingsFile.safeParse(value).data ?? []);
}

/** In a rule, a path with one leading slash starts at the settings file's project, and with two at the disk's root. */
function anchored(rule: string, cwd: string): string {
  const folder = cwd.replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`).replaceAll('\\', '/');
  return rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool: string) => `${tool}(/${folder}/`);
}

/** A helper's script must be the user's own, not a version that the candidate changed. */
function inFolder(folder: string, command: string): string {
  if (process.platform === 'win32') return `cd /d "${folder}" && ${command}`;
  return `cd '${folder.replaceAll("'", "'\\''")}' && ${command}`;
}

/** The project's sign-in, model and permission rules, for `--settings`. Hooks are left out. */
export async function projectSettings(project: ProjectAtBase, cwd: string): Promise<Record<string, unknown>> {
  const files = await readSettings(project);
  const strongest = (key: 'model' | (typeof HELPERS)[number]): string | undefined =>
    files.findLast((file) => file[key])?.[key];
  const rules = (kind: 'allow' | 'ask' | 'deny'): string[] =>
    files.flatMap(({ permissions }) => permissions[kind]).map((rule) => anchored(rule, cwd));
  const helpers = HELPERS.map((key) => [key, strongest(key)] as const);
  return {
    ...Object.fromEntries(helpers.map(([key, command]) => [key, command && inFolder(project.root, command)])),
    model: strongest('model'),
    env: Object.assign({}, ...files.map(({ env }) => env)),
    permissions: { allow: rules('allow'), ask: rules('ask'), deny: rules('deny') },
    disabledMcpjsonServers: files.flatMap((file) => file.disabledMcpjsonServers),
  };
}

/** The servers that "claude mcp add" has stored for the user's checkout. */
export function localMcpServers({ root }: ProjectAtBase, env: NodeJS.ProcessEnv): Record<string, unknown> {
  const state = readJson(join(env.CLAUDE_CONFIG_DIR ?? env.HOME ?? homedir(), '.claude.json'));
  const projects = Object.entries(userState.safeParse(state).data?.projects ?? {});
  return projects.find(([folder]) => resolve(folder) === resolve(root))?.[1].mcpServers ?? {};
}
