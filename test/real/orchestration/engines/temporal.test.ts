import { afterAll } from 'vitest';
import { engineContract } from './contract.ts';
import { startTemporal } from './server.ts';
import { TemporalProject } from './temporal-project.ts';

const server = await startTemporal();
afterAll(() => server.stop());

engineContract(async (options) => {
  const project = new TemporalProject(server, options);
  await Promise.all([project.startWorker(), project.startWorker()]);
  return project;
});
