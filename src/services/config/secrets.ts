import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Config } from './schema.ts';

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?|DSN)(_|$)/i;
/** Such as "development" or "8080". Code and prose use these words too, so they never refuse a commit. */
const COMMON_WORD = /^([a-z]{1,12}|[A-Z][a-z]{1,11}|\d{1,8})$/;
/** Such as "my_app", which a file may be named after. */
const NAME = /^[a-z]+([-_][a-z]+)*$/i;
/** What a secret looks like under a name that does not tell. */
const SECRET_LOOKS = [
  // An address with a password.
  /:\/\/[^/\s:@]*:[^/\s@]+@/,
  // A webhook's address, with a token of mixed case and digits in its path or query.
  /:\/\/[^/\s]+\/(\S*[/=])?(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])\w{5,}/,
  // A long run of letters and digits.
  /(?=[a-z\d+=]*\d)(?=[a-z\d+=]*[a-z])[a-z\d+=]{16,}/i,
  /^([spr]k[-_](live|test|ant|proj)|gh[pousr]|glpat|xox[abp])[-_]|PRIVATE KEY-----/,
];
/** Hiding anything shorter would garble ordinary text. */
const MIN_LENGTH = 6;

/** Keys that hold names, paths, commands and ids. A later step acts on these, so they stay exact. */
const EXACT_KEYS = new Set(
  (
    'type outcome kind offer status intent workflow base commit tree landed branch id key phase action agent after ' +
    'conversation file conflicts testChanges approvedTests tests redToGreen command settings path editedTests ' +
    'gapsToApprove approvedGaps'
  ).split(' '),
);

function envFileSecrets(root: string, copy: string[]): [string, string][] {
  const files = copy.filter((path) => /(^|\.)env(\.|rc$|$)/i.test(basename(path))).map((path) => join(root, path));
  return files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => Object.entries(parseEnv(readFileSync(file, 'utf8').trim())))
    .map(([name, value = '']): [string, string] => [name, value])
    .filter(([name, value]) => SECRET_NAME.test(name) || SECRET_LOOKS.some((look) => look.test(value)));
}

function hideValues(values: string[], text: string): string {
  return values.reduce((hidden, value) => {
    if (!NAME.test(value)) return hidden.replaceAll(value, '[secret]');
    // Not inside a path or a longer name, as in docs/postgres.md.
    return hidden.replace(new RegExp(`(?<![\\w/-])${value}(?![\\w/-]|\\.\\w)`, 'g'), '[secret]');
  }, text);
}

/** Applies `hide` to the prose in a JSON value. */
function mapProse<Value>(value: Value, hide: (text: string, key: string, holder: object) => string): Value {
  function visit(part: unknown, key: string, holder: object): unknown {
    if (typeof part === 'string') return hide(part, key, holder);
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return part.map((item) => visit(item, key, part));
    const entries = Object.entries(part);
    return Object.fromEntries(
      entries.map(([name, item]) => [name, EXACT_KEYS.has(name) ? item : visit(item, name, part)]),
    );
  }
  return visit(value, '', {}) as Value;
}

/** The values that must not reach logs, diagnostics, tasks, receipts or commits. */
export class Secrets {
  readonly values: string[];
  readonly #variables = new Map<string, string>();

  constructor(root: string, config: Config) {
    const agents = Object.values(config.agents);
    const named = [...config.secrets, ...agents.flatMap((agent) => (agent.type === 'api' && agent.apiKeyEnv) || [])];
    const variables = [process.env, ...agents.map((agent) => ('env' in agent && agent.env) || {})];
    const fromEnvironment = variables
      .flatMap((set) => Object.entries(set))
      .filter(([name]) => named.includes(name) || /(API_KEY|TOKEN|SECRET|SECRET_ACCESS_KEY|PASSWORD)$/.test(name));
    for (const [name, value = ''] of [...fromEnvironment, ...envFileSecrets(root, config.copy)])
      for (const line of value.split(/\r?\n/)) if (line.length >= MIN_LENGTH) this.#variables.set(line, name);
    this.values = [...this.#variables.keys()].sort((a, b) => b.length - a.length);
  }

  /** The name of the variable that holds one of the values. */
  variableOf(value: string): string | undefined {
    return this.#variables.get(value);
  }

  /** Those that a commit may not add. */
  get unmistakable(): string[] {
    return this.values.filter((value) => !COMMON_WORD.test(value));
  }

  /** For text that leaves Hive: logs, diagnostics, tasks and commit messages. */
  hide(text: string): string {
    return hideValues(this.values, text);
  }

  /** The same for the prose in a result or a receipt. */
  hideInOutput<Value>(value: Value): Value {
    return this.values.length === 0 ? value : mapProse(value, (text) => this.hide(text));
  }

  /**
   * For data that a later step reads. A password that is a common word stays, since a plan or a finding may need the
   * word. It is hidden only in the message of a step's outcome, which is shown to people.
   */
  hideIn<Value>(value: Value): Value {
    if (this.values.length === 0) return value;
    const { values, unmistakable } = this;
    return mapProse(value, (text, key, holder) =>
      hideValues(key === 'message' && 'outcome' in holder ? values : unmistakable, text),
    );
  }
}
