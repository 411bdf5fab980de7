import { Project } from '../../../support/project.ts';
import { engineContract } from './contract.ts';

engineContract(async (options) => new Project(options));
