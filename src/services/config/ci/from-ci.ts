// Takes the setup, the checks and the services from the job of a project's CI that runs its tests.
import { quote } from 'shell-quote';
import { parseDocument } from 'yaml';
import { firstLine } from '../../../base/text/clip.ts';
import type { ServiceSettings } from '../../app/settings.ts';
import { commandsOf } from '../../source/shell.ts';
import type { Tree } from '../../source/tree.ts';
import type { ConfigFile } from '../schema.ts';
import { githubJobs } from './github.ts';
import { gitlabJobs } from './gitlab.ts';
import type { CiJob, CiStep } from './job.ts';

const INSTALLS = /^(\S+ )*?(install|ci|sync|add|download|fetch|i)( |$)|^(mkdir|cp|cd|export|echo|cmake|createdb) /;
const RUNS_TESTS =
  /(^|[ /:])(test|tests|pytest|unittest|nextest|ctest|jest|vitest|mocha|ava|rspec|phpunit|tox|nox|runtests\.py)([ :-]|$)|^(make|rake|\S*gradlew?|\S*mvnw?|bundle exec rake)( .*)? (check|verify|spec)\b|^bundle exec rake$/;
const LINTS =
  /(^|[ /:])(lint|eslint|ruff|flake8|mypy|pyright|clippy|vet|rubocop|phpstan|typecheck|tsc)([ :]|$)|--check\b/;
/** Each with why a step that matches it is not taken. */
const LEFT_OUT: [RegExp, string][] = [
  [
    /(?<!\b(pip3?|npm|gem) install [^\n;&|(`]*)\b(publish|deploy|release(?<!--release)|upload|push|twine|codecov|coveralls|login)\b/,
    'it may publish something',
  ],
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

function kindOf({ run }: CiStep): 'test' | 'lint' | 'setup' {
  const commands = commandsOf(run)
    .map((words) => words.join(' '))
    .filter((text) => !INSTALLS.test(text));
  if (commands.some((text) => RUNS_TESTS.test(text))) return 'test';
  return commands.some((text) => LINTS.test(text)) ? 'lint' : 'setup';
}

function whyLeftOut({ run, isConditional }: CiStep): string | undefined {
  return isConditional ? 'it runs only under a condition' : LEFT_OUT.find(([pattern]) => pattern.test(run))?.[1];
}

async function jobsOf(tree: Tree): Promise<CiJob[]> {
  const jobs: CiJob[] = [];
  for (const path of [...tree.files].filter((each) =>
    /^(\.(github|gitea|forgejo)\/workflows\/[^/]+|\.gitlab-ci)\.ya?ml$/.test(each),
  )) {
    const document = parseDocument(await tree.read(path), { merge: true, logLevel: 'silent' });
    if (document.errors.length === 0)
      jobs.push(...(path.includes('/') ? githubJobs : gitlabJobs)(path, document.toJS()));
  }
  return jobs;
}

/** The commands with which the CI's jobs test or lint the project. */
export async function checksInCi(tree: Tree): Promise<string[]> {
  const steps = (await jobsOf(tree)).flatMap((job) => job.steps);
  return [...new Set(steps.filter((step) => kindOf(step) !== 'setup' && !whyLeftOut(step)).map(({ run }) => run))];
}

/** A variable that holds a service's address becomes that service's, with the checkout's own port. */
function servicesOf({ images, variables }: CiJob): {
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
  const isTest = (step: CiStep): boolean => kindOf(step) === 'test' && !whyLeftOut(step);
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
  const taken = steps.filter((step) => !whyLeftOut(step));
  const { services, rest, unknown } = servicesOf(job);
  const commandsFor = (kind: string): string[] => taken.filter((step) => kindOf(step) === kind).map(({ run }) => run);
  const checks = ['lint', 'test'].flatMap((kind) =>
    commandsFor(kind).length > 0 ? [[kind, scriptOf(commandsFor(kind), rest)]] : [],
  );
  return {
    job: job.name,
    setup: commandsFor('setup').length > 0 ? scriptOf(commandsFor('setup'), rest) : undefined,
    checks: Object.fromEntries(checks),
    services,
    leftOut: [
      ...steps.flatMap((step) => (taken.includes(step) ? [] : `\`${firstLine(step.run, 80)}\`: ${whyLeftOut(step)}.`)),
      ...unknown.map((image) => `The service ${image}: name its command under "services".`),
    ],
  };
}
