import type { Database } from '../../base/store/database.ts';
import type { History } from '../../base/store/history.ts';
import type { Runs } from '../../base/store/runs.ts';
import type { State } from '../../base/store/state.ts';
import type { RunSpec } from '../config/run-spec.ts';
import type { Board } from './board.ts';

/** The parts of a project's store that the board's rules read and write. */
export interface BoardStore {
  database: Database;
  board: Board;
  runs: Runs<RunSpec>;
  history: History;
  state: State;
}
