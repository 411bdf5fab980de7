import { agentContract } from './contract.ts';
import { geminiAcpRig, opencodeAcpRig } from './rigs/acp.ts';

agentContract(geminiAcpRig);
agentContract(opencodeAcpRig);
