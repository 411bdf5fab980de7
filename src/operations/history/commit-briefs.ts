import { attentionOf } from '../../base/text/attention.ts';
import { briefOf, provedOf } from '../../base/text/brief.ts';
import { ranked } from '../../core/attention.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { IncomingCommit } from '../../core/schemas/change.ts';
import type { LoopSummary } from '../../orchestration/loop/summary.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { attentionInChange } from '../../services/attention/change.ts';
import { clashOf } from '../../services/attention/migrations.ts';
import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { changedFiles } from '../../services/workspace/changed-files.ts';
import type { Commit } from '../../services/workspace/lacking.ts';

async function briefOfCommit(root: string, { commit, parent, subject, run }: Commit): Promise<IncomingCommit> {
  const receipt = await receiptOfCommit(root, commit);
  if (receipt) {
    const judged = {
      ...receipt,
      commit,
      proof: receipt,
      findings: receipt.reviews.flatMap(({ findings }) => findings),
    };
    return {
      commit,
      subject,
      run,
      proved: provedOf(judged),
      attention: attentionOf(judged),
      notChecked: receipt.notChecked,
    };
  }
  const files = parent ? await changedFiles(root, parent, commit) : [];
  const attention = parent ? ranked(await attentionInChange(root, { base: parent, commit, files })) : [];
  return { commit, subject, run, proved: [], attention, notChecked: ['It has no receipt of its own.'] };
}

/** Migrations that were written side by side clash only once they stand in one tree, that of `tip`. */
async function seenTogether<Item extends IncomingCommit>(root: string, tip: string, briefs: Item[]): Promise<Item[]> {
  const seen: Item[] = [];
  for (const brief of briefs) {
    const attention: Attention[] = [];
    for (const item of brief.attention) {
      const clash = item.kind === 'migration' && item.file && (await clashOf(root, tip, item.file));
      attention.push(clash ? { ...item, message: clash } : item);
    }
    seen.push({ ...brief, attention });
  }
  return seen;
}

export async function briefsOfCommits(root: string, commits: Commit[], tip: string): Promise<IncomingCommit[]> {
  const briefs: IncomingCommit[] = [];
  for (const commit of commits) briefs.push(await briefOfCommit(root, commit));
  return seenTogether(root, tip, briefs);
}

export type Landed = IncomingCommit & { task: string | null };

export async function briefsOfLanded({ root, runs }: Project, landed: LoopSummary['landed']): Promise<Landed[]> {
  const briefs = landed.map(({ task, title, run, commit }) => {
    const result = runs.find(run);
    return { ...briefOf(result), task, run, commit: commit ?? '', subject: result.change?.subject ?? title };
  });
  const last = landed.at(-1);
  const tip = last && runs.find(last.run).landed;
  return tip ? seenTogether(root, tip, briefs) : briefs;
}
