import { join } from 'node:path';
import { readRecords } from './formats/records.ts';
import { readFolder } from './read-folder.ts';
import type { Runner } from './runner.ts';

/** The checkout's sitecustomize.py runs the file that the variable names, in `python -m unittest` only. */
export const unittest: Runner = {
  name: 'unittest',
  attach: ({ probes, records, location }) => ({
    prepend: { HIVE_UNITTEST_PROBE: join(probes, 'unittest_probe.py') },
    read: () => readFolder(records, (text) => readRecords(text, location)),
  }),
};
