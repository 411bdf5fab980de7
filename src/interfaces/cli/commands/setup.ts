import { readFileSync } from 'node:fs';
import { plain } from '../../../base/text/plain.ts';
import { UsageError } from '../../../core/errors.ts';
import { openProject } from '../../../operations/project.ts';
import { PRESETS } from '../../../services/agents/api/presets.ts';
import { PROGRAMS } from '../../../services/agents/settings.ts';
import { findConfigFile } from '../../../services/config/load.ts';
import { agentNamesOf, propose, withCi, writeProposal } from '../../../services/config/proposal.ts';
import { type GlobalOptions, indent, isInteractive, lines, paint, present, tell } from '../terminal.ts';

const KEYS = Object.values(PRESETS).flatMap(({ keyVariable }) => keyVariable ?? []);
const NO_AGENT = `No agent was found, and "hive check" needs none. To hand over tasks, install one of ${PROGRAMS.join(', ')}, or set one of ${KEYS.join(', ')}.`;

export async function setup(
  options: GlobalOptions & { yes?: boolean; force?: boolean; fromCi?: boolean },
): Promise<number> {
  if (!options.yes && !isInteractive(options))
    throw new UsageError('Setup asks its questions on a terminal. Add --yes to take what it finds.');
  const project = await openProject(options.C ?? '.', { startIfEmpty: true });
  const inTheWay = options.force ? undefined : findConfigFile(project.root);
  if (inTheWay && options.yes) throw new UsageError(`${inTheWay} exists already. Add --force to replace it.`);

  const detected = await propose(project);
  const { proposal: found, notes } = options.fromCi
    ? await withCi(project, detected)
    : { proposal: detected, notes: [] };
  for (const note of notes) tell(plain(note));
  const proposal = options.yes ? found : await (await import('../interview.ts')).interview(found, inTheWay);
  if (!proposal) {
    tell('Nothing was written.');
    return 130;
  }
  const hasAgent = agentNamesOf(proposal).length > 0;
  if (!hasAgent) tell(NO_AGENT);
  const next = ['hive doctor --checks', 'hive check --base HEAD', ...(hasAgent ? ['hive "your task"'] : [])];
  const written = writeProposal(project.root, proposal);
  present(options, written, ({ file }) =>
    lines(
      `Wrote ${file}:\n`,
      indent(plain(readFileSync(written.file, 'utf8'))),
      `Commit it. Next: ${next.map((command) => paint('cyan', command)).join('   ')}`,
    ),
  );
  return 0;
}
