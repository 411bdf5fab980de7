import { posix } from 'node:path';
import { isProductPath } from '../source/names.ts';
import { commandsOf } from '../source/shell.ts';
import { MAKEFILES, type Tree } from '../source/tree.ts';
import { recipesOf } from './make/makefile.ts';
import { isPlaceholder, parsePackageJson } from './node/package-json.ts';

const WRAPPER =
  /^(\w+=.*|env|exec|time|timeout|\d+[sm]?|cross-env|npx|uv|poetry|bundle|run|c8|nyc|if|then|else|do|!|-.*)$/;
const INTERPRETER = /^(sh|bash|dash|zsh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|pwsh)$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|lerna|concurrently)$/;
const LOADS_A_FILE =
  /^(-c|-r|-f|--(config|config-file|rcfile|require|import|loader|file|env-file|test-reporter|reporter))$/;

/** What some commands lead to. */
export interface FollowedCommands {
  /** Scripts that are run, and files that are loaded through an option. They need not exist. */
  files: Set<string>;
  /** The words given to make. Undefined where no check runs it. */
  makeGoals?: string[];
  /** Whether the tree has any script, package script or recipe that the commands lead to. */
  hasScripts: boolean;
  /** By package.json or Makefile, the scripts or recipes in it that are run. */
  scriptsByFile: Map<string, string[]>;
  /** Every command on the way, as words, without wrappers such as `env`. */
  commands: string[][];
}

function filesNamedBy([program = '', ...rest]: string[]): string[] {
  const words = rest.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  const isLoaded = (index: number): boolean => LOADS_A_FILE.test(words[index - 1] ?? '');
  const interpreted = INTERPRETER.test(posix.basename(program)) && !words.includes('--check');
  const script = interpreted ? words.find((word, index) => !WRAPPER.test(word) && !isLoaded(index)) : undefined;
  const module = script && words.includes('-m') ? [`${script.replaceAll('.', '/')}.py`] : [];
  const loaded = /^(grep|test|\[|cc|gcc|g\+\+|clang|rm|cp|cat|wc)$/.test(program)
    ? []
    : words.filter((_, index) => isLoaded(index));
  const files = [...(program.includes('/') ? [program] : []), ...(script ? [script] : []), ...module, ...loaded];
  // A check may well run the product itself, which must stay free to change.
  return files.filter((file) => !isProductPath(file));
}

class Follower {
  readonly named: FollowedCommands = { files: new Set(), hasScripts: false, scriptsByFile: new Map(), commands: [] };
  readonly #seen = new Set<string>();
  readonly #tree: Tree;
  readonly #packages: string[];

  constructor(tree: Tree, packages: string[]) {
    this.#tree = tree;
    this.#packages = packages;
  }

  async script(text: string, start: string): Promise<void> {
    if (this.#seen.has(`${start}\0${text}`)) return;
    this.#seen.add(`${start}\0${text}`);
    let folder = start;
    for (const all of commandsOf(text)) {
      const words = all.slice(
        Math.max(
          0,
          all.findIndex((word) => !WRAPPER.test(word)),
        ),
      );
      this.named.commands.push(all.slice(all.findIndex((word) => !/^(\w+=.*|env|exec|time)$/.test(word))));
      if (words[0] === 'cd') folder = /^[\w.]/.test(words[1] ?? '') ? posix.join(folder, words[1] ?? '') : folder;
      else await this.#command(words, folder);
    }
  }

  async #command(words: string[], folder: string): Promise<void> {
    for (const file of filesNamedBy(words).map((each) => posix.join(folder, each))) {
      this.named.files.add(file);
      this.named.hasScripts ||= this.#tree.files.has(file);
      if (/(\.(ba)?sh|(^|\/)(?!mvnw|gradlew)[^./]+)$/.test(file))
        await this.script(await this.#tree.read(file), folder);
    }
    if (SCRIPT_RUNNER.test(words[0] ?? '') || words.includes('--run')) {
      for (const each of new Set([folder, ...this.#packages])) await this.#packageScripts(words, each);
    }
    if (/^g?make$/.test(words[0] ?? '')) await this.#make(words.slice(1), folder);
  }

  async #packageScripts(words: string[], folder: string): Promise<void> {
    const scripts = parsePackageJson(await this.#tree.read(posix.join(folder, 'package.json')))?.scripts ?? {};
    const wanted = words.map((word) => (word === 't' ? 'test' : word));
    for (const [name, text] of Object.entries(scripts)) {
      const names = [name, name.replace(/^(pre|post)/, ''), name.replace(/:.*/, ':*')];
      if (isPlaceholder(text) || !names.some((each) => wanted.includes(each))) continue;
      await this.#embedded(posix.join(folder, 'package.json'), text, folder);
    }
  }

  async #make(words: string[], start: string): Promise<void> {
    this.named.makeGoals = [...(this.named.makeGoals ?? []), ...words];
    const folder = words.includes('-C') ? posix.join(start, words[words.indexOf('-C') + 1] ?? '') : start;
    const makefile = MAKEFILES.map((name) => posix.join(folder, name)).find((path) => this.#tree.files.has(path));
    for (const recipe of recipesOf(await this.#tree.read(makefile ?? ''), words)) {
      await this.#embedded(makefile ?? '', recipe, folder);
    }
  }

  async #embedded(file: string, text: string, folder: string): Promise<void> {
    const { scriptsByFile } = this.named;
    this.named.hasScripts = true;
    scriptsByFile.set(file, [...(scriptsByFile.get(file) ?? []), text]);
    await this.script(text, folder);
  }
}

/** Follows commands through package scripts, Makefiles and shell scripts. Only packages that hold a change matter. */
export async function followCommands(tree: Tree, commands: string[], changed: string[]): Promise<FollowedCommands> {
  const folders = changed.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  const follower = new Follower(
    tree,
    [...new Set(folders)].filter((folder) => tree.files.has(`${folder}/package.json`)),
  );
  for (const command of commands) await follower.script(command, '.');
  return follower.named;
}
