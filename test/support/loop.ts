import { Project } from './project.ts';
import { GREEN } from './samples.ts';

export const INTO = 'hive/integration';
export const planned = (...tasks) => ({
  say: { tasks: tasks.map(([id, ...after]) => ({ id, title: id, body: '', after })) },
});
export const MILESTONE = { say: { milestone: { title: 'First', body: 'THE-MILESTONE' } } };
export const PLANNING = {
  pm: [MILESTONE, { say: { milestone: null } }],
  scout: [{ say: { report: 'THE-REPORT' } }],
  architect: [planned(['one'])],
};
export const roles = (project) =>
  project
    .calls()
    .map(({ role }) => role)
    .join(' ');
export const states = async (project) => (await project.board()).map(({ title, state }) => `${title}: ${state}`);

export async function withTasks(titles, options) {
  const project = new Project({ files: GREEN, ...options });
  await project.start(['board', 'import', '-'], { input: titles.map((title) => `- [ ] ${title}`).join('\n') }).ended;
  return project;
}
