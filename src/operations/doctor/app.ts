import { messageOf } from '../../core/errors.ts';
import { nameOfPage } from '../../core/pages.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import type { Visit } from '../../services/app/browser/protocol.ts';
import { seedOf } from '../../services/app/seed.ts';
import { Side, type WantedPage } from '../../services/app/side.ts';
import { AppOnDemand } from '../../services/app/start.ts';
import { pagesOf } from '../../services/app/try.ts';
import { findBrowser, openViewer } from '../../services/app/viewer.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { Step } from '../../steps/step.ts';
import type { DoctorContext } from './context.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

const MAX_SUGGESTED = 12;

function examinePage(name: string, { status, faults, obstacle }: Visit): Observation {
  const subject = `page ${name}`;
  if (status === null || status >= 400)
    return problem(
      subject,
      status ? `It answers ${status}.` : faults.join(' '),
      'Correct "pages", "seed" or "signIn" under "app" in hive.yaml.',
    );
  if (obstacle)
    return warning(
      subject,
      obstacle,
      'Hive does not see this page. Add or correct its script under "app" in hive.yaml.',
    );
  return faults.length > 0
    ? warning(subject, faults.join(' '), 'Errors that the base has too count against no change.')
    : ok(subject, `it answers ${status}`);
}

/** A change is seen only on the pages that are named, and `hive setup` knows of one. */
function suggestPages(pages: WantedPage[], visits: Visit[]): Observation[] {
  const linked = new Set(visits.flatMap(({ links = [] }) => links));
  // The pages share one session, which a link that signs out would end.
  const others = [...linked].filter(
    (link) => !pages.some(({ path }) => path === link) && !/(log|sign).?(out|off)/i.test(link),
  );
  if (pages.length > 1 || others.length === 0) return [];
  const remedy = `Add those that matter to "app.pages". It links to: ${others.slice(0, MAX_SUGGESTED).join(', ')}`;
  return [warning('pages', 'Only one page is compared.', remedy)];
}

/** Seeds, upgrades and starts the application on HEAD, and opens its pages. */
export async function examineApp({ cwd, config, signal }: DoctorContext): Promise<Observation[]> {
  const head = await resolveCommit(cwd, 'HEAD');
  if (!head || !config.app) return [];
  const project = await openProject(cwd);
  const step = new Step({ ...openStepContext(project, 'doctor', config), cache: new Map() }, 'app', 'tester', signal);
  const context = step.appContext;
  try {
    const browser = findBrowser(config.app.browser);
    const pages = pagesOf(config.app);
    const app = new AppOnDemand(context, head, { seed: await seedOf(context, head), upgrades: true });
    const viewer = openViewer(context, browser);
    const visits = await new Side(context, viewer, app, [head])
      .visit(pages, { withLinks: true })
      .finally(() => Promise.all([viewer.close(), app.stop()]));
    return [
      browser
        ? ok('browser', browser)
        : warning(
            'browser',
            'None was found, so pages are only fetched.',
            'Install Chrome or Chromium, or name it as app.browser.',
          ),
      ...visits.map((visit, index) => examinePage(nameOfPage(pages[index] ?? { path: '' }), visit)),
      ...suggestPages(pages, visits),
    ];
  } catch (error) {
    return [problem('app', messageOf(error), 'Correct "app" or "services" in hive.yaml.')];
  } finally {
    step.close();
    project.database.close();
  }
}
