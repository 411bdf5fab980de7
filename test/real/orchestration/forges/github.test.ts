import { startGitHub } from '../../../orchestration/forges/loopback/github.ts';
import { forgeContract } from './contract.ts';

forgeContract("a loopback server with GitHub's API", startGitHub);
