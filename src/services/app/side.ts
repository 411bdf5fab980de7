import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { EnvironmentError } from '../../core/errors.ts';
import type { Page } from '../../core/schemas/pages.ts';
import { openTree } from '../source/tree.ts';
import type { Target, Visit } from './browser/protocol.ts';
import type { AppContext } from './context.ts';
import type { AppOnDemand } from './start.ts';
import type { Viewer } from './viewer.ts';

export interface WantedPage extends Pick<Page, 'path' | 'steps'> {
  /** The executor named it, perhaps since it removed it. */
  isExtra?: true;
}

/** One version of the application, as a browser sees it. */
export class Side {
  readonly app: AppOnDemand;
  readonly #context: AppContext;
  readonly #viewer: Viewer;
  readonly #scriptSources: string[];

  /** A script comes from the first of the commits in `scriptSources` that has it. */
  constructor(context: AppContext, viewer: Viewer, app: AppOnDemand, scriptSources: string[]) {
    this.app = app;
    this.#context = context;
    this.#viewer = viewer;
    this.#scriptSources = scriptSources;
  }

  /** Writes a script out, and returns its file, which is named by its content. */
  async script(name: string | undefined): Promise<string | undefined> {
    if (name === undefined) return undefined;
    const { repository, scratch } = this.#context;
    for (const commit of this.#scriptSources) {
      const text = await (await openTree(repository.root, commit)).read(posix.normalize(name));
      if (!text) continue;
      const file = join(scratch, `${digest(text)}.mjs`);
      writeFileSync(file, text);
      return file;
    }
    throw new EnvironmentError(`"app" in hive.yaml names the script ${name}, which is not committed.`);
  }

  async visit(pages: WantedPage[], wanted: Pick<Target, 'withPictures' | 'withLinks'>): Promise<Visit[]> {
    if (pages.length === 0) return [];
    const { origin } = await this.app.get();
    this.#context.activity('looking at the pages');
    const targets = await Promise.all(
      pages.map(async ({ path, steps }) => ({ path, script: await this.script(steps), ...wanted })),
    );
    return this.#viewer.visit({ origin, signIn: await this.script(this.#context.settings.app?.signIn), targets });
  }
}
