import { posix } from 'node:path';
import { filesNamed } from '../../source/tree.ts';
import { watchReportFiles } from '../reports/files.ts';
import type { Runner } from '../runner.ts';

/** Surefire and Failsafe write a report for each test class without being asked. */
export const maven: Runner = {
  name: 'maven',
  async attach({ location, continueAfterFailures, onlyFiles, onlyTests }) {
    const patterns = filesNamed(location.files, 'pom.xml').map((pom) =>
      posix.join(posix.dirname(pom), 'target/{surefire,failsafe}-reports/TEST-*.xml'),
    );
    const readReports = await watchReportFiles(location, patterns);
    const methods = onlyTests?.map(({ name }) => /^([\w.]+)\.(\w+)/.exec(name)?.slice(1).join('#'));
    // The star takes nested classes along.
    const classes = onlyFiles?.map((path) => `${posix.parse(path).name}*`);
    const wanted = methods?.every(Boolean) ? methods : classes;
    const options = [
      ...(continueAfterFailures ? ['-Dmaven.test.failure.ignore=true '] : []),
      ...(wanted?.length
        ? [`-Dtest=${wanted.join()} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false `]
        : []),
    ];
    return {
      prepend: options.length > 0 && patterns.length > 0 ? { MAVEN_OPTS: options.join('') } : undefined,
      async read() {
        const inventories = await readReports();
        // All test classes share one JVM.
        return inventories.length > 0 ? { inventories, selectsFiles: true, isolatesFiles: false } : { inventories };
      },
    };
  },
};
