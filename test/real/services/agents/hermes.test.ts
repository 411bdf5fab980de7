import { agentContract } from './contract.ts';
import { hermesRig } from './rigs/hermes.ts';

agentContract(hermesRig);
