// Started by the watchdog when a Hive process has died, to end what it left running.
import { sweep } from './sweep.ts';

for (const owner of process.argv.slice(2)) await sweep({ owner });
