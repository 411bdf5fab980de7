import type { Work } from '../../core/schemas/facts.ts';
import { configFileAt, layerAt } from '../../services/config/at-commit.ts';
import { loadLayers, loadSharedLayers, mergeLayers, withCopies } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import { openTree } from '../../services/source/tree.ts';

/**
 * The settings for checking a change are those of its base, so that a change cannot choose its own checks or reviewer.
 * Where the base has none, the change's own count once the user approves them. A hive.yaml that is in neither, such as
 * an ignored one, is the user's.
 */
export async function configForCheck(root: string, { base, commit }: Work, approved: string[]): Promise<Config> {
  const [ofBase, shared] = await Promise.all([layerAt(root, base), loadSharedLayers()]);
  const name = ofBase.length > 0 ? undefined : await configFileAt(root, commit);
  let layers = [...ofBase, ...shared];
  if (name && approved.includes(name)) layers = [...(await layerAt(root, commit)), ...shared];
  else if (ofBase.length === 0 && !name) layers = await loadLayers(root);
  // A check is made where the change is, also in a project whose runs are spread over machines.
  return withCopies(root, { ...mergeLayers(layers), engine: undefined }, base);
}

/** Without these, a user who follows the advice to edit hive.yaml gets the same failure again, and no reason. */
export async function unusedSettingsNotices(
  root: string,
  { base, commit }: Work,
  approved: string[],
): Promise<string[]> {
  const [ofBase, name] = await Promise.all([configFileAt(root, base), configFileAt(root, commit)]);
  if (!name) return [];
  if (!ofBase) {
    return approved.includes(name)
      ? []
      : [`The change adds ${name}, whose settings count only with --approve ${name}.`];
  }
  const [before, after] = await Promise.all(
    [base, commit].map(async (side) => (await openTree(root, side)).read(name)),
  );
  return before !== after
    ? [`The change edits ${name}, but the base's settings count. Commit the edit on the base to use it.`]
    : [];
}
