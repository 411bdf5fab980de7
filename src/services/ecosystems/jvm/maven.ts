import { posix } from 'node:path';
import { filesNamed } from '../../source/tree.ts';
import { watchReportFiles } from '../reports/files.ts';
import type { Runner } from '../runner.ts';

/** Surefire and Failsafe write a report for each test class without being asked. */
export const maven: Runner = {
  name: 'maven',
  async attach({ location, continueAfterFailures }) {
    const patterns = filesNamed(location.files, 'pom.xml').map((pom) =>
      posix.join(posix.dirname(pom), 'target/{surefire,failsafe}-reports/TEST-*.xml'),
    );
    const readReports = await watchReportFiles(location, patterns);
    return {
      prepend: continueAfterFailures ? { MAVEN_OPTS: '-Dmaven.test.failure.ignore=true ' } : undefined,
      read: async () => ({ inventories: await readReports() }),
    };
  },
};
