import { ActivityCancellationType, CancellationScope, condition, scheduleActivity } from '@temporalio/workflow';
import type { Attachment, Desk } from '../protocol.ts';

type Call<Name extends keyof Desk> = [name: Name, ...args: Parameters<Desk[Name]>];
type Result<Name extends keyof Desk> = Awaited<ReturnType<Desk[Name]>>;

/** The workflow's line to whichever process owns the run now. */
export class OwnerLine {
  attachment: Attachment | undefined;

  constructor(attachment: Attachment | undefined) {
    this.attachment = attachment;
  }

  async current(): Promise<Attachment> {
    while (!this.attachment) await condition(() => this.attachment !== undefined);
    return this.attachment;
  }

  /** Not one that stops the run: its signal can overtake its cancellation, which a new execution would not get. */
  async replacementOf(owner: Attachment): Promise<void> {
    await condition(() => this.attachment !== owner && !this.attachment?.isStopping);
  }

  /** An owner that meets an error reports it itself and leaves, so that gives undefined. */
  tell<Name extends keyof Desk>(
    owner: Attachment,
    ...[name, ...args]: Call<Name>
  ): Promise<[Result<Name>] | undefined> {
    const scheduled = CancellationScope.nonCancellable(() =>
      scheduleActivity<Result<Name>>(name, [owner.id, ...args], {
        taskQueue: owner.queue,
        startToCloseTimeout: '365d',
        // For a reply that was lost with the server. The desk does nothing twice.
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
  async ask<Name extends keyof Desk>(...call: Call<Name>): Promise<Result<Name>> {
    for (;;) {
      if (CancellationScope.current().consideredCancelled) await CancellationScope.current().cancelRequested;
      const owner = await this.current();
      let answer: [Result<Name>] | undefined;
      void this.tell(owner, ...call).then((given) => {
        answer = given;
      });
      await condition(() => answer !== undefined || this.attachment !== owner);
      if (answer) return answer[0];
    }
  }
}
