import { UsageError } from '../../../core/errors.ts';
import { openProject } from '../../../operations/project.ts';
import { type Lesson, Memory } from '../../../services/board/memory.ts';
import { type GlobalOptions, present, table } from '../terminal.ts';

async function openMemory(options: GlobalOptions): Promise<Memory> {
  return new Memory((await openProject(options.C ?? '.')).database);
}

function renderLessons(lessons: Lesson[]): string {
  return table(lessons.map(({ id, text }) => [String(id), text])) || 'No lesson.';
}

export async function list(options: GlobalOptions): Promise<number> {
  present(options, (await openMemory(options)).list(), renderLessons);
  return 0;
}

export async function search(words: string[], options: GlobalOptions): Promise<number> {
  present(options, (await openMemory(options)).search(words.join(' ')), renderLessons);
  return 0;
}

export async function add(words: string[], options: GlobalOptions): Promise<number> {
  const lesson = (await openMemory(options)).add(words.join(' '));
  if (!lesson) throw new UsageError('A lesson needs some words.');
  present(options, lesson, (added) => renderLessons([added]));
  return 0;
}

export async function forget(id: string, options: GlobalOptions): Promise<number> {
  (await openMemory(options)).forget(id);
  present(options, { forgotten: Number(id) }, () => `Lesson ${id} is forgotten.`);
  return 0;
}
