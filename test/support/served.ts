import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { createClient } from '../../src/interfaces/api/client.ts';

/** Starts `hive serve`, or a command that ends in it, until the test is over. */
export async function serve(project, args = ['serve', '--port', '0']) {
  const { child, ended } = project.start([...args, '--json']);
  const stop = () => {
    child.kill('SIGTERM');
    return ended;
  };
  onTestFinished(stop);
  const died = ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [line] = await Promise.race([once(child.stdout, 'data'), died]);
  const address = JSON.parse(line);
  const client = createClient({ url: address.url });
  const end = async ({ id }) => (await client.followRun({ id, wait: 50 })).run;
  return { ...address, port: new URL(address.origin).port, client, stop, end };
}

export const WITH_APPROVAL = { workflows: { gated: ['planner', 'executor', 'tester', 'reviewer', 'approval'] } };

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
