import { firstLine } from '../base/text/clip.ts';
import { listNames } from '../base/text/names.ts';
import type { Setback } from '../core/engine.ts';
import type { Facts } from '../core/facts.ts';
import { withHeldTests } from '../core/held-tests.ts';
import { type Passed, passed, rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { underFreeName } from '../services/proof/given/paths.ts';
import { type TestedTree, tryTests } from '../services/proof/given/tests.ts';
import { hold, idOf } from './held-tests.ts';

function describeGround(restsOn: string[] = []): string {
  if (restsOn.length === 0)
    return 'The examiner named no sentence of the task for this. Check that the task demands it.';
  return `The examiner rests this on: ${restsOn.map((sentence) => JSON.stringify(sentence)).join(', ')}`;
}

/** Runs the examiner's tests that have not joined the change. Those that pass stay unseen, and meet each revision again. */
export async function sitExam(
  tested: TestedTree,
  { exam, work }: Facts,
  evidence: Evidence,
): Promise<Passed<Evidence> | Setback> {
  if (!exam) return passed(evidence);
  const unseen = exam.filter((test) => !work.heldTests?.some(({ id }) => id === idOf(test)));
  const placed = unseen.map(({ path, content }) => underFreeName({ path, content }, tested.tree.files));
  const tried = await tryTests(tested, placed);
  const results = placed.map((test, index) => ({
    test,
    id: idOf(unseen[index] ?? test),
    given: tried[index],
    ground: describeGround(unseen[index]?.restsOn),
  }));

  const failures = results.flatMap(({ given, ...rest }) => (given?.result === 'fails' ? { ...rest, ...given } : []));
  if (failures.length > 0) {
    const names = failures.flatMap(({ test, titles }) => (titles.length > 0 ? titles : test.path));
    const findings = failures.map(({ test, output, ground }) => ({
      file: test.path,
      message: `${output}\n${ground}`,
      test,
    }));
    const held = failures.map(({ test, id, titles }) => ({ ...hold(test, 'examiner', titles), id }));
    const refusal = rejected('check_failed', `The examiner's tests fail: ${listNames(names)}`, findings);
    return { ...refusal, disputable: true, work: withHeldTests(work, held) };
  }
  const unseenTests = tried.flatMap((given) => (given.result === 'passes' ? given.names : []));
  const notRun = results.flatMap(({ test, given }) =>
    given?.result === 'not run'
      ? `Hive could not run the examiner's ${test.path}: ${firstLine(given.why.replace(/\s+/g, ' '), 400)}`
      : [],
  );
  return passed({ ...evidence, unseenTests, notChecked: [...evidence.notChecked, ...notRun] });
}
