import { join } from 'node:path';
import { readFolder } from '../reports/read-folder.ts';
import { readRecords } from '../reports/records.ts';
import type { Runner } from '../runner.ts';

/** The checkout's sitecustomize.py runs the file that the variable names, in each Python that may run unittest, as Django's does. */
export const unittest: Runner = {
  name: 'unittest',
  attach: ({ watchFolder, records, location }) => ({
    prepend: { HIVE_UNITTEST_WATCHER: join(watchFolder, 'python/injected/runners/hive_unittest.py') },
    read: () => readFolder(records, (text) => readRecords(text, location)),
  }),
};
