import { posix } from 'node:path';
import { filesNamed } from '../../source/tree.ts';
import { watchReportFiles } from '../reports/files.ts';
import type { Runner } from '../runner.ts';
import { readModules } from './modules.ts';

/** The names go into one variable, whose size the system limits. */
const MOST_NAMED = 1000;

/** Surefire and Failsafe write a report for each test class without being asked. */
export const maven: Runner = {
  name: 'maven',
  async attach({ location, continueAfterFailures, onlyFiles, onlyTests }) {
    const poms = filesNamed(location.files, 'pom.xml');
    const patterns = poms.map((pom) => posix.join(posix.dirname(pom), 'target/{surefire,failsafe}-reports/TEST-*.xml'));
    const readReports = await watchReportFiles(location, patterns);
    const methods = onlyTests?.map(({ name }) => /^([\w.]+)\.(\w+)/.exec(name)?.slice(1).join('#'));
    // The star takes nested classes along.
    const classes = onlyFiles?.map((path) => `${posix.parse(path).name}*`);
    const wanted = methods?.every(Boolean) ? methods : classes;
    const options = [
      ...(continueAfterFailures ? ['-Dmaven.test.failure.ignore=true '] : []),
      ...(wanted?.length && wanted.length <= MOST_NAMED
        ? [`-Dtest=${wanted.join()} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false `]
        : []),
    ];
    return {
      prepend: options.length > 0 && patterns.length > 0 ? { MAVEN_OPTS: options.join('') } : undefined,
      async read() {
        const inventories = await readReports();
        if (inventories.length === 0) return { inventories };
        // All test classes of a module share one JVM.
        return { inventories, selectsFiles: true, isolatesFiles: false, members: await readModules(poms, location) };
      },
    };
  },
};
