import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Inventory, identityOf, type TestResult, testsWith } from '../inventory.ts';
import { watchReportFiles } from '../reports/files.ts';
import type { Runner, RunRequest } from '../runner.ts';

/** A daemon would be shared with other checkouts, and ended with the first check that is done. */
const OPTIONS = '-Dorg.gradle.daemon=false -Dorg.gradle.continue=true ';
/** Gradle takes an init script only as an argument, which Hive can add to a command that is one call. */
const ONE_CALL = /^(\.\/gradlew|gradle)( [^;&|<>#\n]*)?$/;

/** The arguments that leave out the classes of all other test files. */
function selectingArguments({ location, onlyFiles, watchFolder }: RunRequest): string[] {
  if (!onlyFiles) return [];
  const classes = [...location.files].map((path) => /(?:^|\/)src\/test\/\w+\/(.+)\.\w+$/.exec(path)?.[1]);
  // A wanted class stays in every subproject that has one of its name.
  const others = classes.filter((name) => name && !onlyFiles.some((path) => path.includes(`/${name}.`)));
  const folder = join(watchFolder, 'jvm/injected/runners');
  writeFileSync(join(folder, 'excluded'), others.map((name) => `${name}.class\n${name}$*.class\n`).join(''));
  return others.length > 0 ? ['--init-script', join(folder, 'select.gradle')] : [];
}

/** The test-retry plugin reports each try as a test. A namesake that really failed shows in Gradle's exit code. */
function withRetriesMerged(inventory: Inventory): Inventory {
  const passed = new Set(testsWith(inventory, 'passed').map(identityOf));
  const failed = new Map(testsWith(inventory, 'failed').map((test) => [identityOf(test), test]));
  const isLastTry = (test: TestResult): boolean =>
    failed.get(identityOf(test)) === test && !passed.has(identityOf(test));
  const tests = inventory.tests
    .filter((test) => test.status !== 'failed' || isLastTry(test))
    .map((test) => (test.status === 'passed' && failed.has(identityOf(test)) ? { ...test, flaky: true } : test));
  return { ...inventory, tests };
}

/** Each test task writes a report for each class. Without its reports, a task is never up to date. */
export const gradle: Runner = {
  name: 'gradle',
  async attach(request) {
    const { location, command } = request;
    const files = [...location.files];
    const scripts = files.filter((path) => /(^|\/)[\w.-]+\.gradle(\.kts)?$/.test(path));
    if (scripts.length === 0) return { read: async () => ({ inventories: [] }) };
    // A subproject need not have a script of its own.
    const withSources = files.flatMap(
      (path) => /^(.*?)\/src\/\w+\/(?:java|kotlin|groovy|scala)\//.exec(path)?.[1] ?? [],
    );
    const folders = new Set([...scripts.map((path) => posix.dirname(path)), ...withSources]);
    const patterns = [...folders].map((folder) => posix.join(folder, 'build/test-results/*/TEST-*.xml'));
    const readReports = await watchReportFiles(location, patterns);
    const canSelect = ONE_CALL.test(command);
    return {
      prepend: { GRADLE_OPTS: OPTIONS },
      addedArguments: canSelect ? selectingArguments(request) : [],
      async read() {
        const inventories = (await readReports()).map(withRetriesMerged);
        if (inventories.length === 0) return { inventories };
        return { inventories, failuresSetExitCode: true, selectsFiles: canSelect, isolatesFiles: false };
      },
    };
  },
};
