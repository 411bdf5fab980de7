import { inSample, runDemo } from '../../../operations/demo/run.ts';
import { createSample, type Sample } from '../../../operations/demo/sample.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { type GlobalOptions, indent, lines, paint, present, tell } from '../terminal.ts';
import { showProgress } from '../views/progress.ts';
import { renderOutcome } from '../views/result.ts';

const SCRIPTED = `The agents in this demo are scripted: no model is called, and nothing is spent.
The rest is real: git, the tests and Hive's verdicts.`;
const LIVE = 'This demo calls your own agents, at their usual cost.';

async function inDashboard(sample: Sample, options: GlobalOptions): Promise<number> {
  const [{ serveUntilStopped }, { openBrowser }] = await Promise.all([import('./serve.ts'), import('./dashboard.ts')]);
  return inSample(sample, (project) =>
    serveUntilStopped(project, options, async ({ origin, token, background }) => {
      const { id } = await background.launch((controls) => runDemo(project, sample, controls));
      openBrowser(project, `${origin}/runs/${id}?token=${token}`);
    }),
  );
}

export async function demo(options: GlobalOptions & { live?: boolean; dashboard?: boolean }): Promise<number> {
  const signal = stopSignal();
  const sample = await createSample({ scripted: !options.live });
  const { root, scripted } = sample;
  tell(`${scripted ? SCRIPTED : LIVE}\nThe sample is a shopping cart with one failing test, in ${root}\n`);
  if (options.dashboard) return inDashboard(sample, options);
  const { onEvent, close } = await showProgress();
  const result = await inSample(sample, (project) => runDemo(project, sample, { onEvent, signal })).finally(close);
  present(options, { ...result, scripted, folder: root }, (shown) => {
    const commands = ['show', 'diff', 'logs'].map((command) => paint('cyan', `hive -C "${shown.folder}" ${command}`));
    return lines(
      '',
      renderOutcome(shown),
      '',
      'Look closer:',
      indent(commands.join('\n')),
      `In a repository of your own: ${paint('cyan', 'hive doctor --checks')}`,
    );
  });
  return exitCodeOf(result.status);
}
