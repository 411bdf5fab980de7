import { forgeContract } from './contract.ts';
import { startGitea } from './gitea-server.ts';

forgeContract('Gitea', startGitea);
