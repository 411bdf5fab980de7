// Started by the watchdog when a Hive process has died, to end what it left running and delete what must not stay.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { digest } from '../text/digest.ts';
import { sweep } from './sweep.ts';
import type { Doomed } from './watchdog.ts';

const [owner = '', list = '[]'] = process.argv.slice(2);
try {
  await sweep({ owner });
} finally {
  // Another run may have taken over the folder by now.
  for (const file of JSON.parse(list) as Doomed[])
    if (existsSync(file.path) && digest(readFileSync(file.path, 'utf8')) === file.digest) rmSync(file.path);
}
