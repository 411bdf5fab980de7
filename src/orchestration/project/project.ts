import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { Database } from '../../base/store/database.ts';
import { History } from '../../base/store/history.ts';
import { Leases } from '../../base/store/leases.ts';
import { Runs } from '../../base/store/runs.ts';
import { State } from '../../base/store/state.ts';
import { UsageError } from '../../core/errors.ts';
import { Board } from '../../services/board/board.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { startTrustRecord } from '../../services/config/trust-record.ts';
import { makePrivateFolder } from '../../services/workspace/files.ts';
import { git } from '../../services/workspace/git.ts';
import {
  findRepository,
  isEmptyFolder,
  OUTSIDE_GIT_ADVICE,
  type Repository,
} from '../../services/workspace/repository.ts';

/** A repository and what Hive has stored about it. */
export interface Project extends Repository {
  /** Where the user is, relative to the root; empty there. */
  folder: string;
  database: Database;
  history: History;
  runs: Runs<RunSpec>;
  board: Board;
  leases: Leases;
  state: State;
  diagnosticsFile: string;
  logsFolder: string;
}

/** With `startIfEmpty`, an empty folder becomes a repository. */
export async function openProject(cwd: string, { startIfEmpty = false } = {}): Promise<Project> {
  const folder = resolve(cwd);
  let repository = await findRepository(folder);
  if (!repository && startIfEmpty && isEmptyFolder(folder)) {
    await git(folder, ['init', '--quiet']);
    repository = await findRepository(folder);
  }
  if (!repository) {
    throw new UsageError(`${folder} is not in a git repository. ${OUTSIDE_GIT_ADVICE}`);
  }
  const home = join(repository.gitFolder, 'hive');
  makePrivateFolder(home);
  startTrustRecord(repository.gitFolder);
  // The store must know the environment's secrets before anything is written to it.
  new Secrets(repository.root, { agents: {}, secrets: [], copy: [] });
  const database = new Database(join(home, 'hive.db'));
  const history = new History(database);
  return {
    ...repository,
    folder: relative(repository.root, realpathSync(folder)),
    database,
    history,
    runs: new Runs(database, history),
    board: new Board(database),
    leases: new Leases(database),
    state: new State(database),
    diagnosticsFile: join(home, 'diagnostics.jsonl'),
    logsFolder: join(home, 'logs'),
  };
}
