import { startGitHub } from '../../../orchestration/forges/github-server.ts';
import { forgeContract } from './contract.ts';

forgeContract("a loopback server with GitHub's API", startGitHub);
