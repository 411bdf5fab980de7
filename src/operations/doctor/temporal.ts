import { messageOf } from '../../core/errors.ts';
import {
  anyoneTakes,
  connectToTemporal,
  listWorkers,
  nobodyTakes,
  type TemporalConnection,
  type WorkerInfo,
} from '../../orchestration/engines/temporal/index.ts';
import type { TemporalSettings } from '../../services/config/schema.ts';
import { pickTeam } from '../../services/config/team.ts';
import type { DoctorContext } from './context.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

function examineWorkers(workers: WorkerInfo[], { config }: DoctorContext): Observation {
  const remedy = 'Start "hive worker" in a clone, on a machine that has what is missing.';
  if (workers.length === 0) return warning('workers', 'None was heard of in the last two minutes.', remedy);
  const roles = Object.keys(config.agents).length > 0 ? Object.values(pickTeam(config)) : [];
  const needs = [...roles.map(({ agents }) => agents), [null]];
  const lacking = needs.filter((need) => !need.some((one) => anyoneTakes(workers, one))).flat();
  if (lacking.length > 0) return warning('workers', [...new Set(lacking)].map(nobodyTakes).join(' '), remedy);
  const offers = workers.map(
    ({ name, agents, checks }) => `${name} (${[...agents, ...(checks ? ['checks'] : [])].join(', ')})`,
  );
  return ok('workers', offers.join('; '));
}

/** The packages, the server, the git remote and the workers. */
export async function examineTemporal(context: DoctorContext, settings: TemporalSettings): Promise<Observation[]> {
  let connection: TemporalConnection | undefined;
  try {
    connection = await connectToTemporal(context.cwd, settings);
    const remote = await connection.transport.check().then(
      () => ok('remote', 'this machine may push to it'),
      (error: unknown) => problem('remote', messageOf(error), 'Let git push and delete refs/hive/* there, unprompted.'),
    );
    const engine = ok('engine', `Temporal at ${connection.address}, queue ${connection.queue}`);
    return [engine, remote, examineWorkers(await listWorkers(connection), context)];
  } catch (error) {
    return [problem('engine', messageOf(error), 'Correct that, or take "engine" out of hive.yaml to work locally.')];
  } finally {
    await connection?.close();
  }
}
