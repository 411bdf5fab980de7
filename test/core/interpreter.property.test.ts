import fc from 'fast-check';
import { expect, test } from 'vitest';
import { interpret } from '../../src/core/interpreter.ts';
import { FAULT_KINDS, failed, passed, rejected } from '../../src/core/outcome.ts';
import { APPROVAL, LAND, rolePhase, TESTER } from '../../src/core/workflow.ts';

const START = { work: { base: 'c0', commit: 'c0', tree: 't0', offer: 'draft', reply: '' }, rejections: [] };
const CHECK = { name: 'test', command: 'test', exitCode: 0, counts: null, knownFailures: [], flaky: [] };

const agents = fc.subarray(['a', 'b', 'c'], { minLength: 1 });
const executor = agents.map((names) => rolePhase('executor', names));
const anyPhase = fc.oneof(
  executor,
  agents.map((names) => rolePhase('planner', names)),
  agents.map((names) => rolePhase('reviewer', names)),
  agents.map((names) => rolePhase('examiner', names)),
  agents.map((names) => ({ ...rolePhase('reviewer', names), panel: true })),
  fc.constantFrom(TESTER, TESTER, APPROVAL, { name: 'audit', action: 'custom', agents: [] }),
);
const phases = fc
  .tuple(fc.array(anyPhase, { maxLength: 3 }), executor, fc.array(anyPhase, { maxLength: 5, size: 'max' }))
  .map(([before, builder, after]) => [...before, builder, ...after].map((phase, n) => ({ ...phase, name: `p${n}` })));
const world = fc.record({
  lanes: fc.array(phases, { minLength: 1, maxLength: 2 }),
  lands: fc.boolean(),
  rules: fc.record({ revisions: fc.nat(3), retries: fc.nat(2) }),
  luck: fc.func(fc.integer({ min: 0, max: 9999 }).chain((n) => fc.constant((n * 7919) % 1009))),
  crashes: fc.uniqueArray(fc.nat(20), { maxLength: 4 }),
});

function goodValue({ phase, facts, agent }, roll) {
  const tree = `t${1 + (roll % 3)}`;
  const offer = ['answer', 'unchanged'][roll % 11] ?? 'change';
  const testChanges = roll % 5 === 0 ? [{ file: 'x.test.js', message: '' }] : [];
  return {
    plan: { plan: { summary: '', steps: ['x'], acceptance: [] } },
    build: { work: { ...facts.work, ...(offer === 'change' ? { tree, commit: tree } : START.work), offer } },
    test: { evidence: { checks: roll % 13 === 0 ? [] : [CHECK], redToGreen: [], testChanges, notChecked: [] } },
    review: { reviews: [{ agent, score: 90, findings: [] }] },
    examine: { exam: [] },
    custom: {},
    land: { landed: 'tip' },
  }[phase.action];
}

function decide(request, roll) {
  if (roll % 100 < 12) return failed(FAULT_KINDS[roll % FAULT_KINDS.length], 'broke', roll % 2 ? 1000 : undefined);
  if (roll % 100 < 24 && request.phase.action !== 'plan') return rejected(roll % 2 ? 'rejected' : 'check_failed', 'no');
  return passed(goodValue(request, roll));
}

/** Interprets until no crash is left, always from the start and against the same journal. */
async function play({ lanes, lands, rules, luck, crashes }) {
  const journal = new Map();
  const due = new Set(crashes);
  const workflow = {
    name: 'w',
    lanes: lanes.map((list, n) => ({ name: `l${n}`, phases: lands ? [...list, LAND] : list })),
  };
  const engine = {
    async step(request) {
      if (!journal.has(request.key)) {
        if (due.delete(journal.size)) throw new Error('crash');
        journal.set(request.key, { request, outcome: decide(request, luck(request.key)) });
      }
      expect(request).toEqual(journal.get(request.key).request);
      expect(journal.size).toBeLessThan(2000);
      return journal.get(request.key).outcome;
    },
    sleep: async () => {},
    answer: async (gate) => {
      if (gate.includes('.')) return null;
      return [null, { decision: 'reject' }][luck(gate) % 8] ?? { decision: 'approve' };
    },
    async race(entrants, wins) {
      const endings = [];
      for (const run of Object.values(entrants)) {
        endings.push(await run(engine));
        if (wins(endings.at(-1))) return endings.slice(-1);
      }
      return endings;
    },
  };
  for (;;) {
    try {
      return { ending: await interpret(engine, workflow, START, rules), steps: [...journal.values()], workflow };
    } catch (error) {
      if (error.message !== 'crash') throw error;
    }
  }
}

/** Whether the journal itself shows every phase of a lane passing, the judges on this very tree. */
function isProved(lane, steps, { tree, offer }) {
  return lane.phases.every((phase, index) => {
    if (phase.action === 'approval' || (phase.action === 'test' && offer === 'answer')) return true;
    const own = steps.filter(({ request }) => request.key.startsWith(`${lane.name}/${phase.name}/`));
    const passes = own.filter(({ outcome }) => outcome.outcome === 'passed');
    if (phase.action === 'land') return offer !== 'change' || passes.length === 1;
    const followsBuild = lane.phases.slice(0, index).some(({ action }) => action === 'build');
    const judges = phase.action === 'test' || phase.action === 'review' || (phase.action === 'custom' && followsBuild);
    const valid = passes.filter(({ request }) => !judges || request.facts.work.tree === tree);
    return new Set(valid.map(({ request }) => request.agent)).size > (phase.panel ? phase.agents.length / 2 : 0);
  });
}

test('over random workflows, outcomes and crashes it ends, and succeeds only with fresh passes', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(world, async (given) => {
    // Only a workflow with a reviewer may end in landing, as in the loop.
    const lands = given.lands && given.lanes.every((lane) => lane.some(({ action }) => action === 'review'));
    const { ending, steps, workflow } = await play({ ...given, lands });
    seen.add(ending.status);
    expect((await play({ ...given, lands, crashes: [] })).ending).toEqual(ending);
    for (const { request } of steps.filter((step) => step.request.phase.action === 'land')) {
      expect(request.success.status).toBe('verified');
    }
    if (!['verified', 'answered', 'unchanged'].includes(ending.status)) return;
    const needs = ending.status === 'answered' ? ['review'] : ['review', 'test'];
    const complete = workflow.lanes.filter((lane) =>
      needs.every((need) => lane.phases.some(({ action }) => action === need)),
    );
    expect(complete.some((lane) => isProved(lane, steps, ending.facts.work))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
  expect([...seen].sort()).toEqual(['answered', 'failed', 'unchanged', 'unverified', 'verified', 'waiting']);
});
