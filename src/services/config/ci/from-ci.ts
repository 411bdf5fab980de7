// Takes the setup, the checks and the services from the job of a project's CI that runs its tests.
import { quote } from 'shell-quote';
import { parseDocument } from 'yaml';
import { firstLine } from '../../../base/text/clip.ts';
import type { ServiceSettings } from '../../app/settings.ts';
import { followCommands } from '../../ecosystems/commands.ts';
import { filesMatching } from '../../source/folder.ts';
import { commandsOf } from '../../source/shell.ts';
import type { Tree } from '../../source/tree.ts';
import type { ConfigFile } from '../schema.ts';
import { githubJobs } from './github.ts';
import { gitlabJobs } from './gitlab.ts';
import type { CiJob, CiStep } from './job.ts';

const INSTALLS =
  /^(\S+ )*?(?<! run )(install|ci|sync|add|download|fetch|i)( |$)|^(mkdir|cp|cd|export|echo|cmake|createdb) /;
const RUNS_TESTS =
  /(^|[ /:])(test|tests|py\.?test|unittest|nextest|ctest|jest|vitest|mocha|ava|rspec|phpunit|tox|nox|runtests\.py)([ :-]|$)|^(make|rake|\S*gradlew?|\S*mvnw?|bundle exec rake)( .*)? (check|verify|spec)\b|^bundle exec rake$/;
const LINTS =
  /(^|[ /:])(lint|eslint|ruff|flake8|mypy|pyright|clippy|vet|rubocop|phpstan|typecheck|tsc)([ :]|$)|--check\b/;
const PUBLISHES =
  /(?<!\b(pip3?|npm|gem) install [^\n;&|(`]*)\b(publish|deploy|release(?<!--release)|upload|push|twine|codecov|coveralls|login)\b/;
/** Each with why a step that matches it is not taken. */
const LEFT_OUT: [RegExp, string][] = [
  [/\bsecrets\.|github\.token|\$\{?\w*(TOKEN|SECRET|PASSWORD|_KEY)\b/, 'it needs a secret'],
  [/\$\{\{|\$\{?(GITHUB|RUNNER|CI)_/, 'it needs a value that only the CI has'],
  [
    /(^|[\s(])(sudo|apt-get|apt|apk|dnf|yum|brew|docker|rustup|git config --global)\s|\|\s*(ba)?sh\b|~\/|\$\{?HOME\b/,
    'it would change your machine',
  ],
];
/** By the name of an image: the same server from this machine's programs, and the port and hosts by which a CI knows it. */
const SERVICES: Record<string, ServiceSettings & { port: number }> = {
  postgres: {
    port: 5432,
    start:
      '[ -d "$HIVE_DATA/db" ] || initdb -U postgres -D "$HIVE_DATA/db"; exec postgres -D "$HIVE_DATA/db" -p $HIVE_PORT -k ""',
    ready: 'pg_isready',
    env: { PGHOST: '127.0.0.1', PGPORT: '$HIVE_PORT', PGUSER: 'postgres' },
  },
  redis: { port: 6379, start: 'exec redis-server --bind 127.0.0.1 --port $HIVE_PORT --dir "$HIVE_DATA"' },
};

export interface FromCi extends Pick<ConfigFile, 'setup' | 'checks' | 'services'> {
  job: string;
  /** Sentences on what was not taken. */
  leftOut: string[];
}

interface Step {
  run: string;
  kind: 'test' | 'lint' | 'setup';
  whyLeftOut?: string;
}
type Job = Omit<CiJob, 'steps'> & { steps: Step[] };

function kindOf(commands: string[]): Step['kind'] {
  const others = commands.filter((text) => !INSTALLS.test(text));
  if (others.some((text) => RUNS_TESTS.test(text))) return 'test';
  return others.some((text) => LINTS.test(text)) ? 'lint' : 'setup';
}

/** Deep in a script, `test` is often the shell's own or a folder, so only the words that name the program count. */
function startsTests([program = '', ...rest]: string[]): boolean {
  const start = [program, ...rest.filter((word) => !/^(run|exec|-m)$/.test(word)).slice(0, 1)].join(' ');
  return !/^(test|rm|ls|cat|find) /.test(start) && !LINTS.test(start) && kindOf([start]) === 'test';
}

/** A step such as `npm run all` does what the project's scripts behind it do. */
async function readStep(tree: Tree, { run, isConditional }: CiStep): Promise<Step> {
  const own = commandsOf(run).map((words) => words.join(' '));
  const { commands } = await followCommands(tree, own.every((text) => INSTALLS.test(text)) ? [] : [run], []);
  const behind = commands.map((words) => words.join(' '));
  const kind = kindOf(own) === 'setup' && commands.some(startsTests) ? 'test' : kindOf(own);
  if (isConditional) return { run, kind, whyLeftOut: 'it runs only under a condition' };
  if ([run, ...behind].some((text) => PUBLISHES.test(text)))
    return { run, kind, whyLeftOut: 'it may publish something' };
  return { run, kind, whyLeftOut: LEFT_OUT.find(([pattern]) => pattern.test(run))?.[1] };
}

function isTest({ kind, whyLeftOut }: Step): boolean {
  return kind === 'test' && !whyLeftOut;
}

async function jobsIn(tree: Tree, path: string): Promise<CiJob[]> {
  const document = parseDocument(await tree.read(path), { merge: true, logLevel: 'silent' });
  return document.errors.length > 0 ? [] : (path.includes('/') ? githubJobs : gitlabJobs)(path, document.toJS());
}

/** Of the combinations of a job's matrix, only the first that runs tests. */
async function jobsOf(tree: Tree): Promise<Job[]> {
  const paths = filesMatching(tree, /^(\.(github|gitea|forgejo)\/workflows\/[^/]+|\.gitlab-ci)\.ya?ml$/);
  const jobs = new Map<string, Job>();
  for (const job of (await Promise.all(paths.map((path) => jobsIn(tree, path)))).flat()) {
    if (jobs.get(job.name)?.steps.some(isTest)) continue;
    const steps = await Promise.all(job.steps.map((step) => readStep(tree, step)));
    if (!jobs.has(job.name) || steps.some(isTest)) jobs.set(job.name, { ...job, steps });
  }
  return [...jobs.values()];
}

/** The commands with which the CI's jobs test or lint the project. */
export async function checksInCi(tree: Tree): Promise<string[]> {
  const steps = (await jobsOf(tree)).flatMap((job) => job.steps);
  return [...new Set(steps.filter(({ kind, whyLeftOut }) => kind !== 'setup' && !whyLeftOut).map(({ run }) => run))];
}

/** A variable that holds a service's address becomes that service's, with the checkout's own port. */
function servicesOf({ images, variables }: Job): {
  services: Record<string, ServiceSettings>;
  rest: string[][];
  unknown: string[];
} {
  const rest = new Map(
    Object.entries(variables).filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && !/\$/.test(value)),
  );
  const nameOf = (image: string): string | undefined => Object.keys(SERVICES).find((name) => image.includes(name));
  const services: Record<string, ServiceSettings> = {};
  for (const [name, { port, ...service }] of Object.entries(SERVICES).filter(([each]) =>
    images.some((image) => nameOf(image) === each),
  )) {
    const address = new RegExp(
      `(?<=@|//)(localhost|127\\.0\\.0\\.1|${name}):${port}|(?<=^${name}\\w*://(.*@)?)[\\w.]+(?=/|$)`,
    );
    const own = [...rest].filter(([, value]) => address.test(value) || value === String(port));
    const env = own.map(([variable, value]) => [
      variable,
      value === String(port) ? '$HIVE_PORT' : value.replace(address, () => '127.0.0.1:$HIVE_PORT'),
    ]);
    for (const [variable] of own) rest.delete(variable);
    services[name] = { ...service, env: { ...service.env, ...Object.fromEntries(env) } };
  }
  return { services, rest: [...rest], unknown: images.filter((image) => !nameOf(image)) };
}

/** A CI stops a step at its first failed line, and a plain shell does not. */
function scriptOf(steps: string[], variables: string[][]): string {
  const all = [...variables.map(([name, value = '']) => `export ${name}=${quote([value])}`), ...steps];
  return all.some((each) => /[\n;#]|\|\|/.test(each)) ? ['set -e', ...all].join('\n') : all.join(' && ');
}

/** Undefined where no job is seen to run tests. */
export async function readCi(tree: Tree): Promise<FromCi | undefined> {
  const all = (await jobsOf(tree)).filter(({ steps }) => steps.some(isTest));
  // A workflow that no pull request starts is for releases and the like, unless the project has no other.
  const gates = all.filter(({ isForPullRequests }) => isForPullRequests);
  const jobs = gates.length > 0 ? gates : all;
  const job =
    jobs.find(({ name }) => /^"(unit|tests?|ci|build)"/i.test(name)) ??
    jobs.find(({ name }) => /test/i.test(name)) ??
    jobs[0];
  if (!job) return undefined;
  const steps = job.steps.slice(0, job.steps.findLastIndex(isTest) + 1);
  const taken = steps.filter(({ whyLeftOut }) => !whyLeftOut);
  const { services, rest, unknown } = servicesOf(job);
  const commandsFor = (kind: string): string[] => taken.filter((step) => step.kind === kind).map(({ run }) => run);
  const checks = ['lint', 'test'].flatMap((kind) =>
    commandsFor(kind).length > 0 ? [[kind, scriptOf(commandsFor(kind), rest)]] : [],
  );
  return {
    job: job.name,
    setup: commandsFor('setup').length > 0 ? scriptOf(commandsFor('setup'), rest) : undefined,
    checks: Object.fromEntries(checks),
    services,
    leftOut: [
      ...steps.flatMap((step) => (taken.includes(step) ? [] : `\`${firstLine(step.run, 80)}\`: ${step.whyLeftOut}.`)),
      ...unknown.map((image) => `The service ${image}: name its command under "services".`),
    ],
  };
}
