import { agentContract } from './contract.ts';
import { openclawRig } from './rigs/openclaw.ts';

agentContract(openclawRig);
