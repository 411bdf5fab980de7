import { posix } from 'node:path';
import type { Tree } from '../../source/tree.ts';
import { type Mention, mentionsOf } from './mentions.ts';

/** The first folder of a path that has a name which helpers of tests often have. Products use these names too. */
const HELPER_FOLDER =
  /^(.*?\/)?_*(support|testing|testlib|testkit|helpers?|harness|mocks?|stubs|fakes|factories|matchers)_*\//;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd|pkg)\//;
const ENTRY_FILE = /(^|\/)(index|__init__|mod)\.\w+$|\.go$/;

/** Finds the files outside the product's folders that only tests load, such as support/expected.js. */
export class HelperFinder {
  readonly #root: string;
  readonly #tree: Tree;
  readonly #isTest: (path: string) => boolean;

  constructor(root: string, tree: Tree, isTest: (path: string) => boolean) {
    this.#root = root;
    this.#tree = tree;
    this.#isTest = isTest;
  }

  async isHelper(path: string): Promise<boolean> {
    const [folder, parent = ''] = HELPER_FOLDER.exec(path) ?? [];
    if (!folder || PRODUCT_FOLDER.test(parent) || this.#tree.files.has(`${parent}__init__.py`)) return false;
    const users = (await mentionsOf(this.#root, this.#tree, posix.basename(folder))).filter(
      ({ file }) => !file.startsWith(folder),
    );
    const byProduct = users.filter(({ file }) => !this.#isTest(file));
    // Some projects keep the tests themselves in testing/, beside their helpers.
    const holdsTests =
      folder.endsWith('testing/') &&
      [...this.#tree.files].some((file) => file.startsWith(folder) && this.#isTest(file));
    if (byProduct.length === users.length && !holdsTests) return false;
    return !(await this.#isReached(path, folder, byProduct, new Set()));
  }

  /** Whether one of the product's lines leads to the file, directly or through other files of its folder. */
  async #isReached(path: string, folder: string, byProduct: Mention[], visited: Set<string>): Promise<boolean> {
    if (byProduct.length === 0 || visited.has(path)) return false;
    visited.add(path);
    const stem = posix.parse(path).name;
    // A line that names no file of the folder may load any of them.
    const namesAFile = new RegExp(`${posix.basename(folder)}[/.]\\w`);
    if (byProduct.some(({ line }) => line.includes(stem) || !namesAFile.test(line))) return true;
    if (ENTRY_FILE.test(path) && byProduct.some(({ line }) => line.includes(posix.basename(posix.dirname(path)))))
      return true;
    for (const { file } of await mentionsOf(this.#root, this.#tree, stem)) {
      if (file.startsWith(folder) && (await this.#isReached(file, folder, byProduct, visited))) return true;
    }
    return false;
  }
}
