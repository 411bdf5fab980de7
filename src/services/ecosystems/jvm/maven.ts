import { posix } from 'node:path';
import { filesNamed } from '../../source/tree.ts';
import { watchReportFiles } from '../reports/files.ts';
import type { Runner } from '../runner.ts';

/** Surefire and Failsafe write a report for each test class without being asked. */
export const maven: Runner = {
  name: 'maven',
  async attach({ location, continueAfterFailures, onlyTests }) {
    const patterns = filesNamed(location.files, 'pom.xml').map((pom) =>
      posix.join(posix.dirname(pom), 'target/{surefire,failsafe}-reports/TEST-*.xml'),
    );
    const readReports = await watchReportFiles(location, patterns);
    const methods = onlyTests?.map(({ name }) => /^([\w.]+)\.(\w+)/.exec(name)?.slice(1).join('#'));
    const options = [
      ...(continueAfterFailures ? ['-Dmaven.test.failure.ignore=true '] : []),
      ...(methods?.every(Boolean) ? [`-Dtest=${methods.join()} -Dsurefire.failIfNoSpecifiedTests=false `] : []),
    ];
    return {
      prepend: options.length > 0 && patterns.length > 0 ? { MAVEN_OPTS: options.join('') } : undefined,
      read: async () => ({ inventories: await readReports() }),
    };
  },
};
