import { encryptInStore } from '../../base/store/encryption.ts';
import { envFileVariables } from '../checkouts/env-files.ts';
import type { Config } from './schema.ts';
import { encodingsOf, isPlainValue, secretsIn } from './secret-rules.ts';

/** Such as "my_app", which a file may be named after. */
const NAME = /^(?!.*[a-z][A-Z])[A-Za-z]+([-_][A-Za-z]+)*$/;
/** Hiding anything shorter would garble ordinary text. */
const MIN_LENGTH = 6;

/** Keys that hold names, paths, commands and ids. A later step acts on these, so they stay exact. */
const EXACT_KEYS = new Set(
  (
    'type outcome kind offer status intent workflow base commit tree landed branch id key phase action agent after ' +
    'conversation file conflicts testChanges command settings path editedTests ' +
    'gapsToApprove approvedGaps'
  ).split(' '),
);

/** Keys that hold tests' names. Approvals are compared by these, so only what is surely a secret is hidden in them. */
const TEST_NAME_KEYS = new Set(['tests', 'approvedTests', 'redToGreen']);

function hideValues(values: string[], text: string): string {
  return values.reduce((hidden, value) => {
    if (!hidden.includes(value)) return hidden;
    if (!NAME.test(value)) return hidden.replaceAll(value, '[secret]');
    // Not inside a path or a longer name, as in docs/postgres.md.
    return hidden.replace(new RegExp(`(?<![\\w/-])${value}(?![\\w/-]|\\.\\w)`, 'g'), '[secret]');
  }, text);
}

/** Applies `hide` to the prose in a JSON value. `key` is that of the text, or of the list of tests' names that holds it. */
function mapProse<Value>(value: Value, hide: (text: string, key: string, holder: object) => string): Value {
  function visit(part: unknown, key: string, holder: object): unknown {
    if (typeof part === 'string') return hide(part, key, holder);
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return part.map((item) => visit(item, key, part));
    const entries = Object.entries(part).map(([name, item]) => [
      name,
      EXACT_KEYS.has(name) ? item : visit(item, TEST_NAME_KEYS.has(key) ? key : name, part),
    ]);
    return Object.fromEntries(entries);
  }
  return visit(value, '', {}) as Value;
}

/** The values that must not reach logs, diagnostics, tasks, receipts or commits. */
export class Secrets {
  readonly values: string[];
  readonly #variables = new Map<string, string>();

  /** Those that a commit may not add. From here on, the store encrypts them. */
  readonly unmistakable: string[];

  constructor(root: string, config: Pick<Config, 'agents' | 'secrets' | 'copy'>) {
    const agents = Object.values(config.agents);
    const named = [...config.secrets, ...agents.flatMap((agent) => (agent.type === 'api' && agent.apiKeyEnv) || [])];
    const ofAgents = agents.map((agent) => ('env' in agent && agent.env) || {});
    const variables = [process.env, ...ofAgents, ...envFileVariables(root, config.copy)];
    for (const [name, value = ''] of variables.flatMap((set) => Object.entries(set))) {
      const found = [...(named.includes(name) ? [value] : []), ...secretsIn(name, value)];
      const lines = found
        .flatMap((secret) => secret.split(/\r?\n/))
        .filter((line) => line.length >= MIN_LENGTH && !line.startsWith('-----'));
      for (const line of lines)
        for (const form of [line, ...(isPlainValue(line) ? [] : encodingsOf(line))]) this.#variables.set(form, name);
    }
    this.values = [...this.#variables.keys()].sort((a, b) => b.length - a.length);
    this.unmistakable = this.values.filter((value) => !isPlainValue(value));
    encryptInStore(this.unmistakable);
  }

  /** The name of the variable that holds one of the values. */
  variableOf(value: string): string | undefined {
    return this.#variables.get(value);
  }

  /** For text that leaves Hive: logs, diagnostics, tasks and commit messages. */
  hide(text: string): string {
    return hideValues(this.values, text);
  }

  /** The same for the prose in a result or a receipt. */
  hideInOutput<Value>(value: Value): Value {
    if (this.values.length === 0) return value;
    return mapProse(value, (text, key) => hideValues(TEST_NAME_KEYS.has(key) ? this.unmistakable : this.values, text));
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
