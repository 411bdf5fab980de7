import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, sep } from 'node:path';
import { stringify } from 'yaml';
import type { ConfinedRun } from './result.ts';
import { type Allowances, allowancesOf, type ConfineSettings, sizeOf } from './settings.ts';

const TOO_WIDE = 'That opens all your files to broken code. It is safer to have the tests write to a temporary folder.';

/** The nearest folder that outlasts the run, since the file's own name may be new each time. */
function lastingPlace(path: string): string {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  const place = [homedir(), sep].includes(folder) && existsSync(path) ? path : folder;
  return (place + sep).startsWith(homedir() + sep) ? `~${place.slice(homedir().length)}` : place;
}

function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => path.startsWith(other + sep)));
}

/** The line of hive.yaml that allows what a run was refused, together with what the settings allow already. */
export function allowingLine(run: ConfinedRun, settings: ConfineSettings | undefined): string {
  // Tools try much that they can do without. What the output names is what mattered.
  const named = run.refused.filter(({ target }) => run.tail.includes(target));
  const refused = named.length > 0 || run.outOfMemory ? named : run.refused;
  if (refused.length === 0 && !run.outOfMemory) return 'confine: false';
  const targets = (kind: string): string[] => refused.filter((each) => each.kind === kind).map(({ target }) => target);
  const old = allowancesOf(settings);
  const write = outermost([...(old.write ?? []), ...targets('write').map(lastingPlace)]);
  const reach = [...new Set([...(old.reach ?? []), ...targets('reach').map((target) => Number(target) || target)])];
  const allowed: Allowances = {
    ...old,
    ...(write.length > 0 && { write }),
    ...(reach.length > 0 && { reach }),
    ...(targets('network').length > 0 && { network: true }),
    ...(run.outOfMemory && { memory: sizeOf(2 * run.peakBytes) }),
  };
  const text = stringify(allowed, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 });
  const isTooWide = write.some((path) => path === '~' || path === sep);
  return `confine: ${text.trim()}${isTooWide ? ` # ${TOO_WIDE}` : ''}`;
}
