import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Config } from './schema.ts';

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?|DSN)(_|$)/i;
/** Such as "development" or "8080". Code and prose use these words too, so they never refuse a commit. */
const COMMON_WORD = /^([a-z]{1,12}|[A-Z][a-z]{1,11}|\d{1,8})$/;
/** A setting that is no secret, and that code may well repeat as its default. */
const BARE_ADDRESS = /^(\w+:\/\/)?(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(\/[a-z]*\d?)*$/;
/** Hiding anything shorter would garble ordinary text. */
const MIN_LENGTH = 6;

/** Keys whose values Hive makes and acts on, and which a password such as "change" must not garble. */
const HIVES_OWN = ['type', 'outcome', 'kind', 'offer', 'base', 'commit', 'tree', 'landed'];

function envFileValues(root: string, copy: string[]): string[] {
  const files = copy.filter((path) => /(^|\.)env(\.|rc$|$)/i.test(basename(path))).map((path) => join(root, path));
  return files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => Object.entries(parseEnv(readFileSync(file, 'utf8').trim())))
    .flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) || !(COMMON_WORD.test(value) || BARE_ADDRESS.test(value)) ? [value] : [],
    );
}

/** The values that must not reach logs, diagnostics, tasks, receipts or commits. */
export class Secrets {
  readonly values: string[];

  constructor(root: string, config: Config) {
    const agents = Object.values(config.agents);
    const named = [...config.secrets, ...agents.flatMap((agent) => (agent.type === 'api' && agent.apiKeyEnv) || [])];
    const variables = [process.env, ...agents.map((agent) => ('env' in agent && agent.env) || {})];
    const fromEnvironment = variables
      .flatMap((set) => Object.entries(set))
      .filter(([name]) => named.includes(name) || /(API_KEY|TOKEN|SECRET|SECRET_ACCESS_KEY|PASSWORD)$/.test(name))
      .map(([, value = '']) => value);
    const lines = [...fromEnvironment, ...envFileValues(root, config.copy)].flatMap((value) => value.split(/\r?\n/));
    this.values = [...new Set(lines)].filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
  }

  /** Those that a commit may not add. */
  get unmistakable(): string[] {
    return this.values.filter((value) => !COMMON_WORD.test(value));
  }

  hide(text: string): string {
    return this.values.reduce((hidden, value) => hidden.replaceAll(value, '[secret]'), text);
  }

  /** The same, for every text in a JSON value. */
  hideIn<Value>(value: Value): Value {
    if (this.values.length === 0) return value;
    const hideText = (key: string, part: unknown): unknown =>
      typeof part === 'string' && !HIVES_OWN.includes(key) ? this.hide(part) : part;
    return JSON.parse(JSON.stringify(value), hideText);
  }
}
