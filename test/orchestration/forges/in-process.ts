import { onTestFinished, vi } from 'vitest';
import { connect } from '../../../src/orchestration/forges/connection.ts';
import { openProject } from '../../../src/orchestration/project/project.ts';
import { projectOnForge } from './project-on-forge.ts';

/** A project on the server, with Hive's connection to it in this process. `notices` grows as Hive gives them. */
export async function connectedProject(server, { onFork = false, token = 'owner', ...options } = {}) {
  const setting = await projectOnForge(server, options);
  if (onFork) await setting.moveToFork();
  vi.stubEnv(setting.forge.variable, setting.forge.tokens[onFork ? 'reader' : token]);
  const store = await openProject(setting.project.root);
  onTestFinished(() => store.database.close());
  const notices = [];
  return { ...setting, store, notices, connection: await connect(store, { onNotice: (text) => notices.push(text) }) };
}
