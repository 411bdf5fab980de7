import type { Folder } from '../source/folder.ts';
import type { Language } from '../source/language.ts';
import type { Graft } from '../source/parts.ts';
import type { Tree } from '../source/tree.ts';
import type { Runner } from './runner.ts';

/** All that Hive knows of one family of tools. Each list of names holds globs, which match at any depth. */
export interface Ecosystem {
  name: string;
  /** The endings of its source files, such as `.py`. */
  sources: string[];
  /** The files that make a folder a project. */
  manifests: string[];
  /** What else an install of dependencies reads. */
  lockfiles: string[];
  /** The files that configure its test runners and linters. */
  testSettings: string[];
  /** The command that runs the tests of a folder, if it is such a project. */
  checkOf(folder: Folder, isRoot: boolean): Promise<string | undefined> | string | undefined;
  setupOf?(folder: Folder): Promise<string | undefined> | string | undefined;
  /** In a subfolder beside a project at the root, it is mostly a binding or a shell which that project builds. */
  isOftenAPart?: boolean;
  /** It counts only in a folder that no other ecosystem claims, since those build their native parts with it. */
  isLastResort?: boolean;
  /** By file name, for manifests that hold test settings too. */
  manifestGrafts?: Record<string, Graft>;
  /** For source files that hold tests too. */
  sourceGraft?: Graft;
  /** Matches the rest of the output from where its build tool gave up, whatever stopped it. */
  buildError?: RegExp;
  runners: Runner[];
  /** The test files that its runners can take alone. */
  selectable?: RegExp;
  /** Without one, Hive cannot see which lines run. */
  language?: Language;
  /** Files that git ignores in the user's checkout, and that a checkout needs all the same. */
  copiesOf?(tree: Tree, root: string, isForChecks: boolean): Promise<string[]> | string[];
  /** What its compiler left in a checkout, as far as that cannot outlive its inputs. */
  cachesOf?(checkout: string, tree: Tree): Promise<string[]> | string[];
  /** What keeps its tools in one checkout apart from those in any other. */
  variablesOf?(checkout: string): Record<string, string>;
}
