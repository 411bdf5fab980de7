import type { Engine } from '../../core/engine.ts';

/** The parts of a race that differ between the engines. */
export interface RaceControls {
  /** The lane that won before the run was interrupted. Only that lane is followed again. */
  winner: string | undefined;
  /** Runs one of several lanes so that `onWin` can stop it. */
  runStoppable<Result>(lane: (engine: Engine) => Promise<Result>): Promise<Result>;
  /** Records the winner and stops the other lanes. */
  onWin(lane: string): Promise<void>;
}

/** `Engine.race` for both engines. It is part of the Temporal workflow, so it must not do I/O. */
export async function race<Result>(
  engine: Engine,
  entrants: Record<string, (engine: Engine) => Promise<Result>>,
  wins: (result: Result) => boolean,
  { winner, runStoppable, onWin }: RaceControls,
): Promise<Result[]> {
  const lanes = Object.entries(entrants).filter(([lane]) => lane === (winner ?? lane));
  if (lanes.length === 1) return Promise.all(lanes.map(([, run]) => run(engine)));

  const winners: Result[] = [];
  const running = lanes.map(async ([lane, run]) => {
    const result = await runStoppable(run);
    if (wins(result) && winners.push(result) === 1) await onWin(lane);
    return result;
  });
  await Promise.allSettled(running);
  return winners.length > 0 ? winners.slice(0, 1) : Promise.all(running);
}
