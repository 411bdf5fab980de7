import { plain } from '../../../base/text/plain.ts';
import { UsageError } from '../../../core/errors.ts';
import type { Project } from '../../../operations/project.ts';
import { openProject } from '../../../operations/project.ts';
import type { FollowUpOptions } from '../../../operations/runs/follow-up.ts';
import { continueRun, requireEnded } from '../../../operations/runs/follow-up.ts';
import { askText, attachedFiles, readText } from '../input.ts';
import { runAndAskNext } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';
import { isInteractive } from '../terminal.ts';

/** An id has no vowel, so a first word that could be one is taken as one if more text follows it. */
function namesRun(project: Project, [first = '', ...rest]: string[], hasFile: boolean): boolean {
  if (project.runs.has(first.toLowerCase())) return true;
  return /^[^aeiouy\W_]{1,6}$/i.test(first) && (rest.length > 0 || hasFile);
}

export async function followUp(
  words: string[],
  options: GlobalOptions & Omit<FollowUpOptions, 'text'> & { file?: string },
): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const isNamed = namesRun(project, words, options.file !== undefined);
  const earlier = project.runs.find(isNamed ? words[0] : undefined);
  requireEnded(earlier);
  const given = await readText(words.slice(Number(isNamed)), options);
  if (given === undefined && !isInteractive(options)) {
    throw new UsageError(`Say what should follow: hive continue ${earlier.id} "also rename xs"`);
  }
  const text = given ?? (await askText(`What should follow "${plain(earlier.title)}"?`));
  if (text === undefined) return 130;
  return runAndAskNext(project, options, (controls) =>
    continueRun(project, earlier.id, { ...options, text, attach: attachedFiles(options), ...controls }),
  );
}
