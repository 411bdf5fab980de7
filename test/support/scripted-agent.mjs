// An agent of type `command` that plays the turns in FOLDER/turns.json and records each call.
// Its turns are those of its name, else of "role:title", else of its role. The last one repeats.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, name] = process.argv.slice(2);
const { HIVE_ROLE: role, HIVE_TASK_TITLE: title, HIVE_RUN_ID: run, HIVE_DIAGNOSTICS } = process.env;
const turnsByKey = JSON.parse(readFileSync(join(folder, 'turns.json'), 'utf8'));
const key = [name, `${role}:${title}`, role].find((candidate) => turnsByKey[candidate]);
const callsFile = join(folder, 'calls.jsonl');
const call = { key, name, role, title, run, prompt: readFileSync(0, 'utf8'), cwd: process.cwd(), pid: process.pid };
const earlier = readFileSync(callsFile, 'utf8').split(`{"key":${JSON.stringify(key)},`).length - 1;
const turn = turnsByKey[key][earlier] ?? turnsByKey[key].at(-1);
appendFileSync(callsFile, `${JSON.stringify(call)}\n`);

for (const [path, text] of Object.entries(turn.write ?? {})) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
if (turn.sh) {
  const { status } = spawnSync('sh', ['-ec', turn.sh], { stdio: 'inherit', env: { ...process.env, OUTSIDE: folder } });
  if (status !== 0) process.exit(status);
}
if (turn.diagnostic) appendFileSync(HIVE_DIAGNOSTICS, `${JSON.stringify(turn.diagnostic)}\n`);
if (turn.hang) await sleep(300_000);
if (turn.say) console.log(typeof turn.say === 'string' ? turn.say : JSON.stringify(turn.say));
if (turn.crash) {
  console.error(turn.crash);
  process.exitCode = 1;
}
