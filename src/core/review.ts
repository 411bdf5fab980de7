import { type Assignment, type Attempted, attempt } from './attempt.ts';
import type { Engine } from './engine.ts';

/** One reviewer's verdict. If it rests only on findings that Hive could not reproduce, the reviewer is asked once more. */
export async function attemptReview(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  const first = await attempt(engine, assignment, retries);
  if (first.outcome !== 'rejected' || !first.unreproduced) return first;
  return attempt(engine, { ...assignment, key: `${assignment.key}-again`, unreproduced: first.findings }, retries);
}
