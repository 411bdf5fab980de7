import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readPytestReport } from '../reports/junit.ts';
import { readFolder } from '../reports/read-folder.ts';
import { readRecords } from '../reports/records.ts';
import type { Runner } from '../runner.ts';

const FALLBACK = 'fallback.xml';

/**
 * The plugin is found through an entry point on PYTHONPATH. Unlike `-p`, an entry point does no harm where the check
 * sets a PYTHONPATH of its own; pytest then writes the JUnit report that PYTEST_ADDOPTS asks for.
 */
export const pytest: Runner = {
  name: 'pytest',
  attach: ({ watchFolder, records, location, env }) => ({
    prepend: {
      // tox passes only the variables that it is told to.
      TOX_OVERRIDE: `testenv.pass_env+=PYTHONPATH,PYTEST_ADDOPTS,HIVE_*,CI${env.TOX_OVERRIDE ? ';' : ''}`,
      PYTEST_ADDOPTS: `${JSON.stringify(`--junitxml=${join(records, FALLBACK)}`)} `,
      PYTHONPATH: join(watchFolder, 'python/injected/runners') + (env.PYTHONPATH ? delimiter : ''),
    },
    read: async () => ({
      ...(await readFolder(records, (text, name) =>
        (name === FALLBACK ? readPytestReport : readRecords)(text, location),
      )),
      failuresSetExitCode: existsSync(join(records, FALLBACK)),
    }),
  }),
};
