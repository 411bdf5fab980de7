import { checkChange } from '../../../operations/check/check.ts';
import { checkOfPush, pushedCommits } from '../../../operations/hook/pushes.ts';
import { openProject } from '../../../operations/project.ts';
import { showRunning } from '../show-run.ts';
import { lines, tell } from '../terminal.ts';
import { renderOutcome } from '../views/result.ts';
import { approveFlags } from '../views/setback.ts';

/** A non-zero exit stops the push. */
export async function checkPushes(input: string): Promise<number> {
  const project = await openProject('.');
  for (const commit of pushedCommits(input, process.env)) {
    const check = await checkOfPush(project, commit);
    if (!check) {
      tell(`Hive did not check ${commit.slice(0, 8)}: it brings no change to a commit that a remote has.`);
      continue;
    }
    const result = await showRunning((controls) => checkChange(project, { ...check, onComparison: tell, ...controls }));
    tell(renderOutcome(result));
    if (result.status === 'checked' || result.status === 'unverified') continue;
    const files = result.failure?.needsApproval;
    const again = `hive check ${commit.slice(0, 12)} --base ${check.base?.slice(0, 12)}`;
    tell(
      lines(
        files &&
          `If those changes are right, run this and push again: ${again} ${approveFlags([...(check.approve ?? []), ...files])}`,
        'To push without the check: git push --no-verify',
      ),
    );
    return 1;
  }
  return 0;
}
