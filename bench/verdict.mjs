// The time to a verdict, as a ratio to one plain run of the tests on the same change.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { modules, PROJECTS, VITEST } from './projects.mjs';
import { AGENT, HIVE, medians, repositoryOf, scratch, time, write } from './support.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const CHANGED = 7;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

class Sample {
  /** Each change has a limit of its own, so that no result of it is cached. */
  #most = 100;

  constructor(project, count = 20) {
    this.project = project;
    const { check, files, source, header, test, folders } = this.project;
    const all = { ...files };
    for (const n of modules(count)) {
      const [[sourcePath, code], [testPath, top]] = [source(n, this.#most), header(n)];
      all[sourcePath] = code;
      all[testPath] = top + [1, 2, 3, 4].map((value) => test(`keeps_${value}`, value, value)).join('');
    }
    const agents = { agent: { type: 'command', command: ['sh', AGENT] } };
    all['hive.yaml'] = JSON.stringify({ agents, checks: { test: check }, limits: { revisions: 0 } });
    this.folder = repositoryOf(randomUUID(), all);
    this.env = {
      PATH: [...folders(), scratch('bin')].join(delimiter),
      AGENT_PATCH: scratch('change.patch'),
      RUST_TEST_THREADS: '1',
    };
  }

  time(command, more) {
    return time(this.folder, command, { ...this.env, ...more });
  }

  /** Leaves the change in the folder. Its test, if it has one, is right or `wrong` by one. */
  change({ withTest, wrong = 0 }) {
    const { source, header, test } = this.project;
    const most = ++this.#most;
    const [[sourcePath, code], [testPath]] = [source(CHANGED, most), header(CHANGED)];
    const tests = readFileSync(join(this.folder, testPath), 'utf8') + test('cuts_off', 1000, most + wrong);
    write(this.folder, { [sourcePath]: code, ...(withTest && { [testPath]: tests }) });
  }

  plain() {
    return this.time(['sh', '-c', this.project.check]);
  }

  /** Takes the change out of the folder, and has the executor make it. */
  run(exitCode) {
    this.time(['sh', '-c', 'git diff > "$AGENT_PATCH" && git checkout -q .']);
    return this.time(['node', HIVE, 'run', 'Raise the limit', '--workflow', 'simpleChain'], { exitCode });
  }
}

function report(what, rounds) {
  const figures = Object.keys(rounds[0].ms).map(
    (name) => `${name} ${median(rounds.map(({ ms, plain }) => ms[name] / plain)).toFixed(2)}`,
  );
  console.log(
    `${what}, times a plain run (${(median(rounds.map(({ plain }) => plain)) / 1000).toFixed(1)} s): ${figures.join(', ')}`,
  );
}

function verdicts(language) {
  const sample = new Sample(PROJECTS[language]);
  // Both the folder's and Hive's builds are warm after this.
  if (language === 'rust') sample.time(['cargo', 'test', '--no-run']);
  sample.change({ withTest: true, wrong: 1 });
  sample.run(1);
  const rounds = Array.from({ length: ROUNDS }, () => {
    sample.change({ withTest: true });
    const both = sample.run(0);
    sample.change({ withTest: false });
    const plain = sample.plain();
    const code = sample.run(0);
    sample.change({ withTest: true, wrong: 1 });
    return { plain, ms: { code, 'code and tests': both, rejection: sample.run(1) } };
  });
  report(language, rounds);
}

/** Both judge one commit to code and tests, with their default depth. */
function reprove() {
  const sample = new Sample(PROJECTS.python);
  sample.change({ withTest: true, wrong: 1 });
  sample.time(['node', HIVE, 'check'], { exitCode: 1 });
  sample.time(['git', 'checkout', '-q', '.']);
  sample.change({ withTest: true });
  const plain = sample.plain();
  const own = sample.time(['node', HIVE, 'check']);
  sample.time(['git', 'commit', '-qam', 'Raise the limit']);
  const rival = sample.time(['reprove', 'verify', '--base', 'HEAD~1', '--no-llm']);
  report('python', [{ plain, ms: { 'hive check': own, reprove: rival } }]);
}

/** One module of 40 changes. `peer` selects tests too, after one run of its own. */
function quick(name, project, peer) {
  const sample = new Sample(project, 40);
  const hive = (...args) => sample.time(['node', HIVE, ...args]);
  const event = (hook_event_name) => JSON.stringify({ session_id: 's', cwd: sample.folder, hook_event_name });
  const hook = (name) => sample.time(['node', HIVE, 'hook', 'claude'], { input: event(name) });
  const plain = sample.plain();
  sample.time(['sh', '-c', peer]);
  hook('SessionStart');
  const changed = (run) => () => {
    sample.change({ withTest: false });
    return run();
  };
  const [check, stop, rival, again, bare] = medians(
    [
      changed(() => hive('check', '--quick')),
      changed(() => hook('Stop')),
      changed(() => sample.time(['sh', '-c', peer])),
      () => hive('check', '--quick') && hive('check', '--quick'),
      () => sample.time(['node', '-e', '0']),
    ],
    ROUNDS,
  );
  report(name, [{ plain, ms: { 'hive check --quick': check, 'the hook': stop, [peer]: rival } }]);
  console.log(`an unchanged tree: ${again.toFixed(0)} ms, ${(again / bare).toFixed(1)} times node -e 0`);
}

export const VERDICTS = {
  ...Object.fromEntries(Object.keys(PROJECTS).map((language) => [language, () => verdicts(language)])),
  reprove,
  testmon: () => quick('python', PROJECTS.python, 'python -m pytest --testmon'),
  vitest: () => quick('vitest', VITEST, 'vitest run --globals --changed'),
};
