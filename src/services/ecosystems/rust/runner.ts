import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { filesNamed } from '../../source/tree.ts';
import { readIfPresent } from '../../workspace/files.ts';
import { emptyInventory, type Inventory, mergeInventories, type TestResult, testsWith } from '../inventory.ts';
import type { CheckLocation } from '../location.ts';
import { readFolder, readJunitFolder } from '../reports/read-folder.ts';
import type { Runner } from '../runner.ts';
import { readMembers } from './members.ts';

/** A test that exits leaves its line open, and the next target is then named on that line. */
const TARGET =
  /(?:^|(?<=\.\.\. )) +(?:Running (?:unittests )?(\S.*?) \(.*[\\/](.+)-[0-9a-f]+(?:\.exe)?\)|Doc-tests (\S+))$/gm;
const FAILURE_LIST = /\nfailures:\n((?: {4}.+\n)+)\n$/;

/** Cargo prints paths from a crate's folder. In a workspace the crate's name tells which folder that is. */
function rootOf({ files }: CheckLocation, path: string, crate: string): string {
  const matches = filesNamed(files, path);
  return (
    matches.find((match) => match.replaceAll('-', '_').includes(`${crate}/`)) ??
    (files.has(path) ? path : matches[0]) ??
    path
  );
}

function fileOf({ files }: CheckLocation, root: string, name: string): string {
  const modules = name.split('::').slice(0, -1);
  const stems = modules.map((_, index) => posix.join(posix.dirname(root), ...modules.slice(0, index + 1)));
  return stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]).findLast((path) => files.has(path)) ?? root;
}

function readSuite(body: string, root: string, location: CheckLocation): TestResult[] {
  const failures = new Set(FAILURE_LIST.exec(body)?.[1]?.trim().split('\n    '));
  // What follows is the output of single tests, which may quote anything.
  const [results = ''] = body.split(/^(?:failures|successes):$/m, 1);
  const seen = new Map([...failures].map((label) => [label, '']));
  for (const [, label = '', rest = ''] of results.matchAll(
    /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/gm,
  )) {
    seen.set(label, rest);
  }
  return [...seen].map(([label, rest]) => {
    const status = failures.has(label) ? 'failed' : rest.startsWith('ignored') ? 'skipped' : 'passed';
    const message =
      status === 'failed' ? body.split(`---- ${label} stdout ----\n`)[1]?.split(/^(?:---- |failures:)/m)[0] : undefined;
    // A doctest's line number changes with every edit above it.
    const name = label.replace(/ ?\(line \d+\)$/, '');
    const [docFile, item] = name.split(' -');
    const file = item === undefined ? fileOf(location, root, name) : (docFile ?? '');
    return { file, name, title: item ?? name.split('::').at(-1) ?? name, status, message, inline: true };
  });
}

function readTarget(output: string, root: string, location: CheckLocation): Inventory {
  const suites = output
    .split(/^running \d+ tests?$/m)
    .slice(1)
    .map((suite) => suite.split(/^test result: /m));
  const tests = suites.flatMap(([body = '', summary]) => (summary ? readSuite(body, root, location) : []));
  const unfinished = suites.some(([, summary]) => !summary);
  const unexplained = /^error: (doc)?test failed/m.test(output) && !tests.some((test) => test.status === 'failed');
  const message = `The test program ended before its tests were done.\n${output.slice(-2000)}`;
  return { ...emptyInventory(), tests, broken: unfinished || unexplained ? [{ file: root, message, unfinished }] : [] };
}

/** Reads the text that `cargo test` prints, since stable Rust offers no other format. */
function readCargo(raw: string, location: CheckLocation): Inventory {
  const text = stripVTControlCharacters(raw);
  const targets = [...text.matchAll(TARGET)];
  if (targets.length === 0 && /^error/m.test(text)) {
    return { ...emptyInventory(), broken: [{ file: '', message: text.slice(text.search(/^error/m)) }] };
  }
  const inventory = mergeInventories(
    targets.map(({ 1: path, 2: crate = '', index }, position) =>
      readTarget(text.slice(index, targets[position + 1]?.index), path ? rootOf(location, path, crate) : '', location),
    ),
  );
  const hasSummary = (pattern: RegExp, status: TestResult['status']): boolean =>
    pattern.test(text) && testsWith(inventory, status).length === 0;
  if (hasSummary(/^test result: FAILED/m, 'failed') || hasSummary(/^test result: ok\. [1-9]/m, 'passed'))
    inventory.broken.push({ file: '', message: `Hive cannot read which tests Cargo ran.\n${text.slice(-2000)}` });
  return inventory;
}

export const cargo: Runner = {
  name: 'cargo',
  attach: ({ watchFolder, records, location }) => ({
    shims:
      filesNamed(location.files, 'Cargo.toml').length > 0
        ? [{ program: 'cargo', testWrapper: join(watchFolder, 'rust/injected/runners/cargo.cjs'), testWord: 't ' }]
        : [],
    async read() {
      const metadata = readIfPresent(`${records}.json`);
      const results = await readFolder(records, (text) => readCargo(text, location));
      return { ...results, members: metadata ? readMembers(metadata, location) : [] };
    },
  }),
};

/** Its report names each test's program, such as `crate`, `crate::bin/name` or `crate::file`. The shim is Cargo's. */
export const nextest: Runner = {
  name: 'nextest',
  attach: ({ records, location }) => ({
    async read() {
      const results = await readJunitFolder(records, location);
      for (const test of results.inventories.flatMap(({ tests }) => tests)) {
        const [crate = '', target] = test.file.replaceAll('-', '_').split('::');
        const path =
          target === undefined
            ? 'src/lib.rs'
            : target.startsWith('bin/')
              ? 'src/main.rs'
              : `tests/${test.file.split('::')[1]}.rs`;
        const file = fileOf(location, rootOf(location, path, crate), test.name);
        Object.assign(test, { file, title: test.name.split('::').at(-1), inline: true });
      }
      return results;
    },
  }),
};
