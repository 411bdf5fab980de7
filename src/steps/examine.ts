import * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import { bullets } from '../base/text/findings.ts';
import { formatPlan } from '../base/text/plan.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { failed, passed } from '../core/outcome.ts';
import { findChecks } from '../services/proof/checks.ts';
import { refusePath } from '../services/proof/given/paths.ts';
import { MAX_GIVEN_TESTS } from '../services/proof/given/tests.ts';
import { openTree } from '../services/source/tree.ts';
import { consult } from './consult.ts';
import { testInReply } from './held-tests.ts';
import { composePrompt, section, TEST_FILE_RULES } from './prompt.ts';
import { optionalList } from './reply.ts';
import type { Step } from './step.ts';

const ROLE = `You are the examiner in a team of coding agents. Another agent is doing the task below. You will not see \
its work, and it will not see your tests unless they fail on that work. The current folder holds the repository as it \
was before the task: read it, and change nothing. Do not look for the other agent's work.

Write tests that every correct solution passes, and that a wrong or half-done one fails.
- Test what the task says, through the interfaces that it names or that exist already. Do not guess at a name, a \
message or a format that it leaves open: a mistaken test sends good work back.
- Go beyond the inputs of the task's examples and the existing tests, so that code which special-cases those fails. \
Try the boundaries and the siblings of what each sentence names.
- Each test rests on a sentence of the task. Quote that sentence in a comment above the test, and list it word for word \
in the file's "restsOn". A test that no sentence calls for is a guess: leave it out.
- Tests of what the task adds fail on the code that you see. That is expected.
- Give your tests names that the other agent is unlikely to use. Put a test that may not load in a file of its own.`;

const REPLY = `${TEST_FILE_RULES} Give at most ${MAX_GIVEN_TESTS} files; one or two are usual.
End your reply with one JSON object, and put nothing after it:
{"tests": [{"path": "from the repository's root", "content": "the whole file", "restsOn": ["a sentence of the task"]}]}`;

const schema = z.object({ tests: z.array(testInReply.extend({ restsOn: optionalList(z.string()) })).min(1) });

/** A quotation may differ in case, punctuation and spacing. */
function wordsOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** Has tests written from the task and the base. The tester runs them. */
export async function examine(step: Step, request: StepRequest): Promise<StepOutcome<'examine'>> {
  const { spec, repository } = step.context;
  const { work, plan } = request.facts;
  const base = await openTree(repository.root, work.base);
  const checks = await findChecks(spec.config, base);
  const material = [
    section('task', spec.task),
    section('plan', plan && formatPlan(plan)),
    section('checks', bullets(checks.map(({ run }) => run))),
  ];
  const reply = await consult(
    step,
    request,
    composePrompt(step, request, { role: ROLE, material, reply: REPLY }),
    schema,
  );
  if (reply.outcome !== 'passed') return reply;
  for (const { path } of reply.value.tests) {
    const refusal = await refusePath(repository.root, path, base);
    if (refusal) return failed('bad_reply', `The test ${JSON.stringify(path)} cannot be used: ${refusal}.`);
  }
  const said = wordsOf([spec.task, ...(request.notes ?? [])].join(' '));
  const isQuoted = (sentence: string): boolean => wordsOf(sentence) !== '' && said.includes(wordsOf(sentence));
  const invented = reply.value.tests.flatMap(({ restsOn }) => restsOn).find((sentence) => !isQuoted(sentence));
  // A second misquotation does not end the run. The executor then hears that the test has no ground in the task.
  if (invented !== undefined && !request.previousFault && spec.config.limits.retries > 0)
    return failed(
      'bad_reply',
      `The task does not say ${JSON.stringify(clip(invented, 300))}. Quote it word for word, or leave the test out.`,
    );
  return passed({ exam: reply.value.tests.map((test) => ({ ...test, restsOn: test.restsOn.filter(isQuoted) })) });
}
