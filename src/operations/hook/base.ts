import { readUserFile } from '../../base/text/read.ts';
import { layerAt } from '../../services/config/at-commit.ts';
import { findConfigFile, loadSharedLayers, mergeLayers, withCopies } from '../../services/config/load.ts';
import { parseConfig } from '../../services/config/parse.ts';
import type { Config } from '../../services/config/schema.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import type { Conversation } from './conversation.ts';

type Base = Conversation['base'];

const MAX_SETTINGS_BYTES = 1_000_000;

/** The text of hive.yaml is kept beside the tree, because git may ignore the file and the agent may edit it. */
export async function noteBase(root: string, tree: string): Promise<Base> {
  const file = findConfigFile(root);
  const settings = file && (await readUserFile(file, MAX_SETTINGS_BYTES));
  return { tree, head: await resolveCommit(root, 'HEAD'), settings };
}

export async function configOfBase(root: string, { tree, settings }: Base): Promise<Config> {
  const source = 'hive.yaml';
  const own = settings === undefined ? await layerAt(root, tree) : [{ source, values: parseConfig(settings, source) }];
  return withCopies(root, mergeLayers([...own, ...(await loadSharedLayers())]), tree);
}
