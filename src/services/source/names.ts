const TEST_FOLDER =
  /(^|\/)([Tt]ests?|test[-_]?(data|utils?|helpers?|support)|testthat|fixtures|__(tests?|snapshots|mocks|fixtures)__|src\/(it|\w+Test|testFixtures))\/|^(spec|e2e|t)\/(?!.*\.go$)/;
/** Products have folders of these names too, so only data in them counts. */
const DATA_FOLDER = /(^|\/)(specs?|e2e|snapshots|goldens?)\/(?!.*\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|c|cc|cpp|h)$)/;
/** Among the sources, `test.ts` or `test-runner.ts` is more likely a feature. A runner will tell if it is a test. */
const PLAIN_TEST = /^(?!(.*\/)?(src|lib|app)\/)(.*\/)?tests?([_-][^/]+)?\.[cm]?[jt]sx?$/;

const TEST_FILE = new RegExp(
  `(^|/)(${[
    String.raw`[^/]+[._-](test|spec|test-d|cy)\.([cm]?[jt]sx?|py|rb|sh|c|cc|cpp|exs|dart|lua|php)`,
    String.raw`[^/]+_tests?\.(go|rs)`,
    String.raw`tests?([_-][^/]+)?\.(py|rb|sh|c|cc|cpp|txt)|tests\.rs|test[-_]?([uU]tils?|[hH]elpers?|[sS]upport)\.\w+`,
    String.raw`[^/]+\.(snap|snapshot|ambr|golden|expected|bats|feature)`,
    String.raw`[^/]+\.(approved|verified|expected|golden)\.\w+`,
    String.raw`expected([._-][^/]*)?\.(txt|json|out|csv|xml|html|ya?ml)`,
  ].join('|')})$`,
);

const CONFIG_FILE = new RegExp(
  `(^|/)(${[
    // Runners, and what they load before the tests.
    String.raw`(jest|vitest|playwright|cypress|karma|ava|wdio)[.-]([\w-]+\.)*(conf|config|setup|workspace|preset)(\.[\w-]+)+`,
    String.raw`(setupTests|setup-tests|test-setup|test\.setup)\.\w+`,
    String.raw`\.(mocharc|taprc|nycrc|c8rc|babelrc|swcrc)(\.\w+)?|mocha\.opts|node\.config\.json`,
    String.raw`(vite|babel)\.config\.\w+|[jt]sconfig(\.[\w-]+)*\.json`,
    String.raw`(conftest|sitecustomize|usercustomize|noxfile|pytest)\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|\.coveragerc`,
    String.raw`phpunit\.xml(\.dist)?|\.rspec|\.env\.test(\.\w+)?`,
    // What starts them.
    String.raw`\.(npmrc|yarnrc|yarnrc\.yml|pnpmfile\.cjs)|bunfig\.toml|(turbo|nx|lerna)\.json|node_modules/\.bin/[^/]+`,
    String.raw`\.cargo/config(\.toml)?|\.config/nextest\.toml|rust-toolchain(\.toml)?|\.mvn/.+|[Jj]ustfile|Taskfile\.ya?ml|Rakefile`,
    // Linters and type checkers are checks too.
    String.raw`\.(eslint|prettier|stylelint)(rc(\.\w+)?|ignore)|(eslint|prettier|stylelint)\.config\.\w+|biome\.jsonc?`,
    String.raw`\.?(ruff|clippy|rustfmt)\.toml|\.?mypy\.ini|\.flake8|\.?pylintrc|pyrightconfig\.json|\.golangci\.\w+`,
  ].join('|')})$`,
);

export function isTestPath(path: string): boolean {
  // Under src/main, "test" is a name in a Java package.
  const outside = path.replace(/(^|\/)src\/main\/.*/, '');
  return TEST_FOLDER.test(outside) || DATA_FOLDER.test(outside) || PLAIN_TEST.test(path) || TEST_FILE.test(path);
}

export function isConfigPath(path: string): boolean {
  return CONFIG_FILE.test(path);
}
