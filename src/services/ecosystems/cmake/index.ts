import { join } from 'node:path';
import { type Folder, filesMatching } from '../../source/folder.ts';
import { graftParts, type Part } from '../../source/parts.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { readJunitFolder } from '../reports/read-folder.ts';
import type { Runner } from '../runner.ts';

const DECLARES_TESTS = /^\s*(add_test|\w+_(discover|add)_tests)\s*\(/im;
/** A command with its arguments, which may hold one level of brackets. */
const COMMAND = /^([ \t]*\w+\s*\((?:[^()]|\([^()]*\))*\).*\n?)/m;
const CONTROL = /^\s*(end|else)?(if|else|foreach|while|function|macro)\b/i;

const ctest: Runner = {
  name: 'ctest',
  attach: ({ watchFolder, records, location }) => ({
    shims: [{ program: 'ctest', testWrapper: join(watchFolder, 'cmake/injected/runners/ctest.cjs'), testWord: '' }],
    read: () => readJunitFolder(records, location),
  }),
};

async function declaresTests(folder: Folder): Promise<boolean> {
  for (const path of filesMatching(folder, /(^|\/)CMakeLists\.txt$|\.cmake$/))
    if (DECLARES_TESTS.test(await folder.read(path))) return true;
  return false;
}

/** The commands that speak of tests, each known by its name and its first two words. */
function partsOf(script: string): Part[] {
  return script.split(COMMAND).map((text, index) => {
    const isForTests = index % 2 === 1 && /test/i.test(text) && !CONTROL.test(text);
    return { text, key: isForTests ? /\w+\s*\(\s*(NAME\s+)?[^\s)]*/.exec(text)?.[0] : undefined };
  });
}

export const cmake: Ecosystem = {
  name: 'cmake',
  sources: ['.c', '.cc', '.cpp', '.cxx', '.h', '.hpp'],
  manifests: ['CMakeLists.txt'],
  lockfiles: [],
  testSettings: ['CTest{Config,Custom}.cmake', 'CMakePresets.json'],
  checkOf: async (folder) =>
    folder.files.has('CMakeLists.txt') && (await declaresTests(folder))
      ? 'cmake -S . -B build && cmake --build build --parallel 4 && ctest --test-dir build --output-on-failure'
      : undefined,
  isOftenAPart: true,
  isLastResort: true,
  manifestGrafts: { 'CMakeLists.txt': (code, tests) => graftParts(partsOf(code), partsOf(tests)) },
  buildError: /^CMake Error.*/ms,
  runners: [ctest],
};
