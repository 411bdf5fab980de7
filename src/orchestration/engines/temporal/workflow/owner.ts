import { ActivityCancellationType, CancellationScope, condition, scheduleActivity } from '@temporalio/workflow';
import type { Owner, OwnerActivities } from '../protocol.ts';

type Call<Name extends keyof OwnerActivities> = [name: Name, ...args: Parameters<OwnerActivities[Name]>];
type Result<Name extends keyof OwnerActivities> = Awaited<ReturnType<OwnerActivities[Name]>>;

/** Calls the activities of whichever process owns the run now. */
export class OwnerProxy {
  attached: Owner | undefined;

  constructor(attached: Owner | undefined) {
    this.attached = attached;
  }

  async current(): Promise<Owner> {
    while (!this.attached) await condition(() => this.attached !== undefined);
    return this.attached;
  }

  /** Ignores an owner that stops the run: its signal can overtake its cancellation, which a new execution would not get. */
  async replacementOf(owner: Owner): Promise<void> {
    await condition(() => this.attached !== owner && !this.attached?.isStopping);
  }

  /** Calls one owner. Gives undefined if that fails, since the owner then reports the error itself and leaves. */
  tell<Name extends keyof OwnerActivities>(
    owner: Owner,
    ...[name, ...args]: Call<Name>
  ): Promise<[Result<Name>] | undefined> {
    const scheduled = CancellationScope.nonCancellable(() =>
      scheduleActivity<Result<Name>>(name, [owner.id, ...args], {
        taskQueue: owner.queue,
        startToCloseTimeout: '365d',
        // This repeats a call whose reply was lost with the server. The owner does nothing twice.
        heartbeatTimeout: '20s',
        retry: { maximumInterval: '2s' },
        cancellationType: ActivityCancellationType.ABANDON,
      }),
    );
    return scheduled.then(
      (result) => [result],
      () => undefined,
    );
  }

  /** Asks each new owner until one answers. */
  async ask<Name extends keyof OwnerActivities>(...call: Call<Name>): Promise<Result<Name>> {
    for (;;) {
      if (CancellationScope.current().consideredCancelled) await CancellationScope.current().cancelRequested;
      const owner = await this.current();
      let answer: [Result<Name>] | undefined;
      void this.tell(owner, ...call).then((given) => {
        answer = given;
      });
      await condition(() => answer !== undefined || this.attached !== owner);
      if (answer) return answer[0];
    }
  }
}
