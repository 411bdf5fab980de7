// The time to a verdict, as a ratio to one plain run of the tests on the same change.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { MODULES, PROJECTS } from './projects.mjs';
import { AGENT, HIVE, repositoryOf, scratch, time, write } from './support.mjs';

const ROUNDS = 3;
const CHANGED = 7;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

class Sample {
  /** Each change has a limit of its own, so that no result of it is cached. */
  #most = 100;

  constructor(language, mutants) {
    this.project = PROJECTS[language];
    const { check, files, source, header, test, folders } = this.project;
    const all = { ...files };
    for (const n of MODULES) {
      const [[sourcePath, code], [testPath, top]] = [source(n, this.#most), header(n)];
      all[sourcePath] = code;
      all[testPath] = top + [1, 2, 3, 4].map((value) => test(`keeps_${value}`, value, value)).join('');
    }
    const agents = { agent: { type: 'command', command: ['sh', AGENT] } };
    all['hive.yaml'] = JSON.stringify({ agents, checks: { test: check }, limits: { mutants, revisions: 0 } });
    this.folder = repositoryOf(`${language}-${randomUUID()}`, all);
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

function verdicts(language, mutants, count) {
  const sample = new Sample(language, mutants);
  // Both the folder's and Hive's builds are warm after this.
  if (language === 'rust') sample.time(['cargo', 'test', '--no-run']);
  sample.change({ withTest: true, wrong: 1 });
  sample.run(1);
  const rounds = Array.from({ length: count }, () => {
    sample.change({ withTest: true });
    const both = sample.run(0);
    sample.change({ withTest: false });
    const plain = sample.plain();
    const code = sample.run(0);
    sample.change({ withTest: true, wrong: 1 });
    return { plain, ms: { code, 'code and tests': both, rejection: sample.run(1) } };
  });
  report(`${language} with ${mutants === 0 ? 'no mutants' : 'the default depth'}`, rounds);
}

/** Both judge one commit to code and tests, with their default depth. */
function reprove() {
  const sample = new Sample('python', undefined);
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

export const VERDICTS = {
  ...Object.fromEntries(
    Object.keys(PROJECTS).flatMap((language) => [
      [language, () => verdicts(language, 0, ROUNDS)],
      [`${language}-deep`, () => verdicts(language, undefined, 1)],
    ]),
  ),
  reprove,
};
