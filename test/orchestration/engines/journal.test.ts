import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failed, passed } from '../../../src/core/outcome.ts';
import { Journal, nameOf } from '../../../src/orchestration/engines/journal.ts';
import { openRun } from './context.ts';

const CALLED = { ms: 1, usage: {} };
const PAUSE = { type: 'interrupt', resume: false };
const NOTE_NOW = { type: 'interrupt', resume: true };
const RESUMED = { type: 'run.started' };

async function open() {
  const run = await openRun();
  const journal = new Journal(run.context);
  const finish = (key, outcome) => journal.finish(nameOf(run.request(key)), outcome, CALLED);
  return {
    ...run,
    journal,
    finish,
    emit: run.context.emit,
    start: (key, more?) => journal.start(run.request(key, more)),
  };
}

test('a step gets the notes from before its start, and its outcome counts the later ones', async () => {
  const { journal, emit, start, finish } = await open();
  emit({ type: 'note', text: 'early' });
  start('a');
  emit({ type: 'note', text: 'late' });
  expect(journal.notesFor('a')).toEqual(['early']);
  expect(finish('a', passed({})).notes).toEqual({ read: 1, total: 2 });
  expect(journal.outcomeOf('a').notes).toEqual({ read: 1, total: 2 });
});

test('a failure is diagnosed and makes its agent give way, and an interruption changes neither', async () => {
  const { project, emit, start, finish } = await open();
  emit(NOTE_NOW);
  finish('a', start('a'));
  expect(existsSync(project.diagnosticsFile)).toBe(false);
  finish('b', failed('auth', 'Sign in.'));
  emit(NOTE_NOW);
  finish('c', start('c'));
  expect(JSON.parse(readFileSync(project.diagnosticsFile, 'utf8'))).toMatchObject({ kind: 'auth' });
  expect(start('d', { fallbacks: ['other'] })).toMatchObject({ kind: 'auth', passedOver: true });
  expect(start('e')).toBeUndefined();
});

test('a pause ends every step until the run is resumed', async () => {
  const { journal, emit, start, finish } = await open();
  start('a');
  expect(journal.interruptionOf('a')).toBeUndefined();
  emit(PAUSE);
  const paused = { ...failed('blocked', 'Paused by the user.'), code: 'paused', interrupted: true };
  expect(finish('a', journal.interruptionOf('a'))).toEqual(paused);
  expect(start('b')).toEqual(paused);
  emit(RESUMED);
  expect(start('c')).toBeUndefined();
  expect(journal.interruptionOf('a')).toEqual({ ...paused, resume: true });
});

test('a note ends all steps under way, or else the next one, and no later one', async () => {
  const { journal, emit, start, finish } = await open();
  for (const key of ['a', 'b']) start(key);
  emit(NOTE_NOW);
  finish('a', journal.interruptionOf('a'));
  expect([start('c'), journal.interruptionOf('b').resume]).toEqual([undefined, true]);
  emit(NOTE_NOW);
  finish('c', passed({}));
  expect(start('d')).toMatchObject({ message: 'Interrupted by a note.', resume: true });
  emit(RESUMED);
  expect(start('e')).toBeUndefined();
});

test('a wait and a winner are recorded once', async () => {
  const { project, journal, emit } = await open();
  emit({ type: 'sleep', key: 'over', until: Date.now() - 1 });
  expect([journal.wait('new', 60_000), journal.wait('over', 60_000)]).toEqual([60_000, 0]);
  for (const lane of ['first', 'second']) journal.win(lane);
  expect(project.history.find('run1', 'race.won')).toMatchObject([{ lane: 'first' }]);
});
