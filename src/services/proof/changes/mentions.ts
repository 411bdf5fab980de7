import type { Tree } from '../../source/tree.ts';
import { fields, tryGit } from '../../workspace/git.ts';

const LOADING_FILES = '*.[jt]s *.[cm][jt]s *.[jt]sx *.vue *.svelte *.py *.go *.rs *.rb *.php *.sh *package.json *.toml';

export interface Mention {
  file: string;
  line: string;
}

async function search(root: string, tree: Tree, word: string): Promise<Mention[]> {
  const name = word.replace(/[^\w-]/g, '.');
  const pattern = `["'/]${name}["'/.]|^\\s*(from|import|use|mod) (.*[ .:,])?${name}([ .:,;]|\\s*$)`;
  const { stdout } = await tryGit(root, [
    'grep',
    '-zIE',
    '--no-line-number',
    '--no-column',
    '--no-color',
    pattern,
    tree.commit,
    '--',
    ...LOADING_FILES.split(' '),
  ]);
  return stdout.split('\n').flatMap((text) => {
    const [file, line] = fields(text.slice(tree.commit.length + 1));
    return file && line && !/^\s*(#|\/\/|\*)/.test(line) ? [{ file, line }] : [];
  });
}

const found = new WeakMap<Tree, Map<string, Promise<Mention[]>>>();

/** The lines of code that use a word as part of a path or of a module's name. */
export function mentionsOf(root: string, tree: Tree, word: string): Promise<Mention[]> {
  const byWord = found.get(tree) ?? new Map<string, Promise<Mention[]>>();
  const mentions = byWord.get(word) ?? search(root, tree, word);
  found.set(tree, byWord.set(word, mentions));
  mentions.catch(() => byWord.delete(word));
  return mentions;
}
