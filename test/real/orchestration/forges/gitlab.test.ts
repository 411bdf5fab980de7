import { startGitLab } from '../../../orchestration/forges/loopback/gitlab.ts';
import { forgeContract } from './contract.ts';

forgeContract("a loopback server with GitLab's API", startGitLab);
