// Where Hive cannot watch tests load files, the tests of a package reach its sources and those of its dependencies.
import { posix } from 'node:path';
import { hintOf } from '../source/names.ts';
import type { TestResult } from './inventory.ts';

/** One of several packages that are built together. Paths are from the repository's root. */
export interface Member {
  manifest: string;
  /** Those of its product, without its tests. */
  sources: string[];
  /** The manifests of the members that it needs. */
  dependencies: string[];
  /** It starts programs, or takes files from other folders. */
  mayUseAny: boolean;
}

/** The innermost of the members whose folder holds the file. */
export function memberOf<Each extends Pick<Member, 'manifest'>>(members: Each[], file: string): Each | undefined {
  return members
    .filter(({ manifest }) => `./${file}`.startsWith(`${posix.dirname(`./${manifest}`)}/`))
    .sort((one, other) => other.manifest.length - one.manifest.length)[0];
}

/** Notes each test's package, and returns the pairs of a user and a file. A manifest stands for its package. */
export function usesOfMembers(members: Member[], tests: TestResult[], files: ReadonlySet<string>): [string, string][] {
  const byFile = new Map([...new Set(tests.map(({ file }) => file))].map((file) => [file, memberOf(members, file)]));
  for (const test of tests) if (files.has(test.file)) test.package = byFile.get(test.file)?.manifest;
  return members.flatMap((member) => {
    const { manifest, sources, dependencies, mayUseAny } = member;
    const used = [...sources.filter((path) => !hintOf(path, files)), ...dependencies, ...(mayUseAny ? ['*'] : [])];
    const own = [...byFile].filter(([file, owner]) => owner === member && files.has(file));
    return [
      ...used.map((path): [string, string] => [`~${manifest}`, path]),
      ...own.map(([file]): [string, string] => [`~${file}`, manifest]),
    ];
  });
}
