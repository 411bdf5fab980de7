import { openSandbox } from '../../base/process/sandbox.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { IN_SANDBOX, WITHOUT_SERVICES } from '../../services/app/services.ts';
import { describeUnmatched } from '../../services/config/copies.ts';
import { detectCommands } from '../../services/config/detected.ts';
import { loadConfig, loadLayers } from '../../services/config/load.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { requireTrust } from '../../services/config/trust.ts';
import { git } from '../../services/workspace/git.ts';
import { findRepository, OUTSIDE_GIT_ADVICE, resolveCommit } from '../../services/workspace/repository.ts';
import { examineAgents } from './agents.ts';
import { examineApp } from './app.ts';
import { examineChecks } from './checks.ts';
import { examineCommands } from './commands.ts';
import { type DoctorContext, deadline } from './context.ts';
import { inTemporaryFolder } from './folder.ts';
import { examineForge } from './forge.ts';
import { type Observation, ok, problem, warning } from './observation.ts';
import { examineProject } from './project.ts';
import { examineStore } from './store.ts';
import { examineTemporal } from './temporal.ts';

/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = '2.38';

export interface Checkup {
  ok: boolean;
  findings: Observation[];
}

type Options = Pick<DoctorContext, 'live' | 'signal'> & { checks?: boolean };

async function examineGit(): Promise<Observation> {
  const remedy = `Install git ${OLDEST_GIT} or later, and put it on the PATH.`;
  try {
    const version = /\d+\.\d+(\.\d+)?/.exec(await git('.', ['--version']))?.[0] ?? '0';
    const isRecent = version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0;
    return isRecent ? ok('git', version) : problem('git', `${version} is too old.`, remedy);
  } catch (error) {
    return problem('git', messageOf(error), remedy);
  }
}

async function examineRepository(folder: string, root: string | undefined): Promise<Observation> {
  const subject = 'repository';
  if (!root) return problem(subject, `${folder} is not in a git repository.`, OUTSIDE_GIT_ADVICE);
  if (await resolveCommit(root, 'HEAD')) return ok(subject, root);
  return warning(subject, `${root} has no commit yet.`, 'Commit your files: Hive works from commits.');
}

async function examineSandbox(context: DoctorContext): Promise<Observation[]> {
  const { sandbox, services = {} } = context.config;
  if (!sandbox) return [];
  if (Object.keys(services).length > 0) return [problem('sandbox', IN_SANDBOX, WITHOUT_SERVICES)];
  return inTemporaryFolder((folder) => openSandbox(sandbox, folder, deadline(context))).then(
    () => [ok('sandbox', 'it starts')],
    (error: unknown) => [problem('sandbox', messageOf(error), 'Install what it needs, or turn "sandbox" off.')],
  );
}

async function examineConfigured(folder: string, root: string | undefined, options: Options): Promise<Observation[]> {
  const cwd = root ?? folder;
  const config = await loadConfig(cwd).catch((error: unknown) => {
    if (error instanceof UsageError) return error;
    throw error;
  });
  if (config instanceof UsageError) {
    return [problem('configuration', config.message, 'Correct that; agents and checks are examined once it loads.')];
  }
  // Examining an agent starts its program.
  if (root) await requireTrust(root, config);
  const files = (await loadLayers(cwd)).map(({ source }) => source).filter((source) => source !== 'detected');
  const context = { ...options, config, cwd };
  const unmatched = describeUnmatched(cwd, config.copy);
  return new Secrets(cwd, config).hideInOutput([
    ok('configuration', files.join(', over ') || 'no file; Hive goes by what it detects'),
    ...(unmatched ? [warning('copy', unmatched, 'Make those files, or correct "copy" in hive.yaml.')] : []),
    ...(root && config.engine?.type === 'temporal' ? await examineTemporal(context, config.engine) : []),
    ...(root ? await examineForge(context) : []),
    ...(await examineSandbox(context)),
    ...(await examineAgents(context)),
    ...(root ? examineCommands(root, { ...(await detectCommands(root)), ...config }) : []),
    ...(root ? await examineProject(root, config) : []),
    ...(root && options.checks ? [...(await examineChecks(context)), ...(await examineApp(context))] : []),
  ]);
}

/** Looks at all that a run needs. It uses a checkout only with `checks`, and calls a model only with `live`. */
export async function examine(folder: string, options: Options): Promise<Checkup> {
  const findings = [await examineGit()];
  if (findings[0]?.level === 'ok') {
    const repository = await findRepository(folder);
    const store = repository ? examineStore(repository.gitFolder) : [];
    // The checks need the store for their checkout.
    const checks = options.checks && store.every(({ level }) => level === 'ok');
    findings.push(
      await examineRepository(folder, repository?.root),
      ...store,
      ...(await examineConfigured(folder, repository?.root, { ...options, checks })),
    );
  }
  options.signal.throwIfAborted();
  return { ok: findings.every(({ level }) => level !== 'problem'), findings };
}
