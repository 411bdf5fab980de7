import { attentionInProof } from '../../base/text/proof-attention.ts';
import { ranked } from '../../core/attention.ts';
import { proofOf } from '../../core/evidence.ts';
import type { Facts } from '../../core/facts.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { ChangedFile } from '../../core/schemas/change.ts';
import type { Review } from '../../core/schemas/facts.ts';
import type { Finding } from '../../core/schemas/finding.ts';
import type { Repository } from '../workspace/repository.ts';
import { attentionInChange } from './change.ts';

/** A reviewer that scores this close to the limit has doubts, which may stand only in its summary. */
const NARROW_MARGIN = 10;

/** Agents often give a path inside the checkout that they worked in, which means nothing to the reader. */
export function pathInRepository({ root, poolFolder }: Repository, file: string): string {
  if (file.startsWith(`${poolFolder}/`)) return file.slice(poolFolder.length + 1).replace(/^[^/]*\//, '');
  return file.startsWith(`${root}/`) ? file.slice(root.length + 1) : file.replace(/^(\.\/)+/, '');
}

function notesOf({ score, summary, findings }: Review, minScore: number): Finding[] {
  const isNarrow = findings.length === 0 && score < minScore + NARROW_MARGIN;
  return isNarrow ? [{ message: `It passed narrowly. ${summary ?? 'The reviewer did not say why.'}` }] : findings;
}

/** All that a person should know before taking a run's work, whose change is `files`. */
export async function attentionInWork(
  repository: Repository,
  { work, evidence, reviews = [], dissent = [] }: Facts,
  { files, minScore }: { files: ChangedFile[]; minScore: number },
): Promise<Attention[]> {
  const outvoted = dissent.flatMap(({ agent, message, findings }) =>
    (findings.length > 0 ? findings : [{ message }]).map((one) => ({
      ...one,
      message: `${agent}, outvoted: ${one.message}`,
    })),
  );
  const notes: Finding[] = [...reviews.flatMap((review) => notesOf(review, minScore)), ...outvoted];
  return ranked([
    ...(work.risks ?? []).map((message): Attention => ({ kind: 'risk', message })),
    ...notes.map(
      ({ message, file, line }): Attention => ({
        kind: 'note',
        message,
        file: file && pathInRepository(repository, file),
        line,
      }),
    ),
    ...(evidence ? attentionInProof(proofOf(evidence), evidence.testChanges) : []),
    ...(files.length > 0 ? await attentionInChange(repository.root, { ...work, files, roles: evidence?.files }) : []),
  ]);
}
