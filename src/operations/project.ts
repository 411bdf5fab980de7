export { openProject, type Project } from '../orchestration/project/project.ts';
