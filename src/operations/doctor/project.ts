import { firstLine } from '../../base/text/clip.ts';
import { listNames } from '../../base/text/names.ts';
import { messageOf } from '../../core/errors.ts';
import { checksInCi } from '../../services/config/ci/from-ci.ts';
import type { Config } from '../../services/config/schema.ts';
import { followCommands } from '../../services/ecosystems/commands.ts';
import { findChecks } from '../../services/proof/checks.ts';
import { openTree, type Tree } from '../../services/source/tree.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { type Observation, problem, warning } from './observation.ts';

async function examinePackageJson(tree: Tree): Promise<Observation[]> {
  try {
    JSON.parse((await tree.read('package.json')) || '{}');
    return [];
  } catch (error) {
    return [
      problem(
        'package.json',
        `It cannot be read: ${messageOf(error)}`,
        'Correct it and commit it. JSON allows no comment and no comma at the end of a list.',
      ),
    ];
  }
}

function onOneLine(script: string): string {
  return script
    .trim()
    .replaceAll('\\\n', ' ')
    .replace(/(?<!\b(?:then|else|do)|[\n;&|])\n/g, '; ')
    .replace(/\s+/g, ' ');
}

/** Options are passed over, since a CI mostly adds reports and coverage to the same tests. */
async function examineCi(tree: Tree, config: Config): Promise<Observation[]> {
  const programsOf = async (command: string): Promise<string[]> =>
    (await followCommands(tree, [command], [])).commands.map((words) =>
      words
        .filter((word) => !/^(-.*|python[\d.]*|npx|uv|poetry|run|bundle|exec|coverage)$/.test(word))
        .slice(0, 2)
        .join(' '),
    );
  const own = (await Promise.all((await findChecks(config, tree)).map(({ run }) => programsOf(run)))).flat();
  const others: string[] = [];
  for (const command of await checksInCi(tree)) {
    const last = (await programsOf(command)).at(-1) ?? '';
    if (!own.some((each) => each && (last.startsWith(each) || each.startsWith(last))))
      others.push(`\`${firstLine(onOneLine(command), 80)}\``);
  }
  const remedy = 'Add what a change must pass to "checks" in hive.yaml, or run: hive setup --from-ci';
  return others.length > 0 ? [warning('CI', `It runs what Hive does not: ${listNames(others)}.`, remedy)] : [];
}

/** What the committed files say that the checks leave out. */
export async function examineProject(root: string, config: Config): Promise<Observation[]> {
  const head = await resolveCommit(root, 'HEAD');
  const tree = head && (await openTree(root, head));
  return tree ? [...(await examinePackageJson(tree)), ...(await examineCi(tree, config))] : [];
}
