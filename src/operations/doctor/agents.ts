import { locate } from '../../base/process/locate.ts';
import { describeExit, type Finished, runProcess } from '../../base/process/run.ts';
import type { Launch } from '../../base/process/start.ts';
import { firstLine } from '../../base/text/clip.ts';
import { messageOf } from '../../core/errors.ts';
import { keyVariableOf } from '../../services/agents/api/presets.ts';
import type { ApiSettings } from '../../services/agents/api/settings.ts';
import { geminiLogin } from '../../services/agents/programs/gemini-login.ts';
import { driverCommand } from '../../services/agents/programs/hermes-driver.ts';
import { type AgentSettings, type ProgramSettings, programOf } from '../../services/agents/settings.ts';
import { pickTeam } from '../../services/config/team.ts';
import { type DoctorContext, deadline } from './context.ts';
import { billedVariable, CREDENTIALS, keysInReach } from './credentials.ts';
import { callOnce } from './live.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

function examineApi(subject: string, settings: ApiSettings): Observation {
  const variable = keyVariableOf(settings);
  const what = `${settings.model} at ${settings.baseUrl ? new URL(settings.baseUrl).host : settings.provider}`;
  if (!variable) return ok(subject, `${what}; sends no key`);
  if (process.env[variable]?.trim()) return ok(subject, `${what}; bills the key in ${variable}`);
  return problem(subject, `${what}; ${variable} is not set.`, `Set ${variable}, or name another with "apiKeyEnv".`);
}

async function examineProgram(
  subject: string,
  settings: ProgramSettings,
  ask: (args: string[]) => Promise<Finished>,
): Promise<Observation> {
  const answer = await ask(['--version']);
  const version = firstLine(answer.tail.match(/^.*\d+\.\d+.*$/m)?.[0] ?? answer.tail, 80);
  if (answer.code !== 0) {
    const said = firstLine(answer.tail, 300);
    return problem(subject, `"--version" ${describeExit(answer)}. ${said}`.trim(), `Reinstall ${settings.type}.`);
  }
  const env = { ...process.env, ...settings.env };
  const { variables = [], status, signIn } = CREDENTIALS[settings.type];
  const variable = billedVariable(settings, env);
  if (variable) return ok(subject, `${version}; bills the account behind ${variable}, even if you are signed in`);
  if (settings.type === 'gemini' && !geminiLogin(env)) {
    const remedy = `Run "${signIn}" or set GEMINI_API_KEY, unless a .env file or other settings sign it in. --live tells.`;
    return warning(subject, `${version}; it is not signed in.`, remedy);
  }
  if (!status) {
    const keys = keysInReach(settings, env);
    return ok(
      subject,
      `${version}; bills what its own settings choose${keys[0] ? `; it sees ${keys.join(', ')}` : ''}`,
    );
  }
  const login = await ask(status);
  if (login.code === 0) {
    const payer = login.tail.includes('"apiKeyHelper"')
      ? 'key from its apiKeyHelper'
      : 'account that it is signed in to';
    return ok(subject, `${version}; bills the ${payer}`);
  }
  const key = variables.find((name) => name.endsWith('API_KEY'));
  const remedy = `Run "${signIn}" or set ${key}, unless its own settings name another provider. --live tells.`;
  return warning(subject, `${version}; it is not signed in.`, remedy);
}

/** Hermes may answer "--version" although Hive's driver cannot load it. */
async function examineHermesDriver(
  subject: string,
  file: string,
  launch: Omit<Launch, 'command'>,
): Promise<Observation | undefined> {
  const end = await runProcess({ ...launch, command: [...(await driverCommand(file, launch)), '--check'] });
  if (end.code === 0) return undefined;
  const cause = firstLine(end.tail.trim().split('\n').at(-1) ?? '', 300);
  const remedy = 'Set "bin" to the Python that has Hermes, or use it as { type: acp, command: [hermes, acp] }.';
  return problem(subject, `Hive cannot load this Hermes: ${cause}`, remedy);
}

async function examineAtRest(subject: string, settings: AgentSettings, context: DoctorContext): Promise<Observation> {
  if (settings.type === 'api') return examineApi(subject, settings);
  const { cwd } = context;
  const { env } = settings;
  const program = programOf(settings);
  const file = locate(program, cwd, env?.PATH);
  if (!file) {
    const key = 'command' in settings ? 'command' : 'bin';
    return problem(subject, `${program} was not found.`, `Install it, or give its path as "${key}" in hive.yaml.`);
  }
  // An unknown program might take "--version" for a task.
  if ('command' in settings) return ok(subject, `${file}; Hive cannot tell its version or what it bills`);
  const signal = deadline(context);
  try {
    const found = await examineProgram(subject, settings, (args) =>
      runProcess({ command: [file, ...args], cwd, env, signal }),
    );
    if (settings.type !== 'hermes' || found.level === 'problem') return found;
    return (await examineHermesDriver(subject, file, { cwd, env, signal })) ?? found;
  } catch (error) {
    return problem(subject, messageOf(error), `See that "${file} --version" works.`);
  }
}

async function examineAgent(name: string, settings: AgentSettings, context: DoctorContext): Promise<Observation[]> {
  const atRest = await examineAtRest(`agent ${name}`, settings, context);
  if (atRest.level === 'problem' && context.config.engine?.type === 'temporal') {
    return [
      warning(atRest.subject, atRest.message, `Only a worker needs it. For one on this machine: ${atRest.remedy}`),
    ];
  }
  if (!context.live || atRest.level === 'problem') return [atRest];
  return [atRest, await callOnce(`call ${name}`, settings, context)];
}

export async function examineAgents(context: DoctorContext): Promise<Observation[]> {
  const agents = Object.entries(context.config.agents);
  if (agents.length === 0) {
    return [
      problem(
        'agents',
        'None was found.',
        'Install Claude Code or Codex, or set an API key and run "hive setup". "hive check" needs no agent.',
      ),
    ];
  }
  const findings = (await Promise.all(agents.map(([name, settings]) => examineAgent(name, settings, context)))).flat();
  const { executor, reviewer } = pickTeam(context.config);
  if (executor.agents[0] !== reviewer.agents[0]) return findings;
  const remedy = 'A second agent as roles.reviewer gives an independent review.';
  return [...findings, warning('roles', `${executor.agents[0]} reviews its own work.`, remedy)];
}
