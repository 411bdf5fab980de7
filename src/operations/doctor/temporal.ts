import { messageOf } from '../../core/errors.ts';
import type { Member } from '../../orchestration/engines/temporal/messages.ts';
import { requirePackages } from '../../orchestration/engines/temporal/packages.ts';
import { anyoneTakes, nobodyTakes, readRoll } from '../../orchestration/engines/temporal/roll.ts';
import type { Site } from '../../orchestration/engines/temporal/site.ts';
import type { TemporalSettings } from '../../services/config/schema.ts';
import { pickTeam } from '../../services/config/team.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

async function connect(root: string, settings: TemporalSettings): Promise<Site> {
  requirePackages();
  return (await import('../../orchestration/engines/temporal/site.ts')).openSite(root, settings);
}

function examineWorkers(roll: Member[], { config }: DoctorContext): Finding {
  const remedy = 'Start "hive worker" in a clone, on a machine that has what is missing.';
  if (roll.length === 0) return warning('workers', 'None was heard of in the last two minutes.', remedy);
  const posts = Object.keys(config.agents).length > 0 ? Object.values(pickTeam(config)) : [];
  const needs = [...posts.map(({ agents }) => agents), [null]];
  const lacking = needs.filter((need) => !need.some((one) => anyoneTakes(roll, one))).flat();
  if (lacking.length > 0) return warning('workers', [...new Set(lacking)].map(nobodyTakes).join(' '), remedy);
  const offers = roll.map(
    ({ name, agents, checks }) => `${name} (${[...agents, ...(checks ? ['checks'] : [])].join(', ')})`,
  );
  return ok('workers', offers.join('; '));
}

/** The packages, the server, the git remote and the workers. */
export async function examineTemporal(context: DoctorContext, settings: TemporalSettings): Promise<Finding[]> {
  let site: Site | undefined;
  try {
    site = await connect(context.cwd, settings);
    const remote = await site.depot.check().then(
      () => ok('remote', 'this machine may push to it'),
      (error: unknown) => problem('remote', messageOf(error), 'Let git push and delete refs/hive/* there, unprompted.'),
    );
    const engine = ok('engine', `Temporal at ${site.address}, queue ${site.queue}`);
    return [engine, remote, examineWorkers(await readRoll(site), context)];
  } catch (error) {
    return [problem('engine', messageOf(error), 'Correct that, or take "engine" out of hive.yaml to work locally.')];
  } finally {
    await site?.close();
  }
}
