import { afterAll } from 'vitest';
import { engineContract } from './contract.ts';
import { startTemporal } from './server.ts';
import { Team } from './team.ts';

const server = await startTemporal();
afterAll(() => server.stop());

engineContract(async (options) => {
  const team = new Team(server, options);
  await Promise.all([team.hire(), team.hire()]);
  return team;
});
