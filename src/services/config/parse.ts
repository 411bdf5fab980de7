import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { suggest } from '../../base/text/nearest.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { ROLES } from '../../core/workflow.ts';
import { type ConfigFile, configFile } from './schema.ts';

const KEYS = 'keys with values, as in { key: value }';
const FORMS: Record<string, string> = {
  object: KEYS,
  record: KEYS,
  array: 'a list, as in [one, two]',
  string: 'text; put it in quotes',
  number: 'a number, without a unit or quotes',
  boolean: 'true or false',
};
/** The keys that are most often given a bare command. */
const EXAMPLES: Record<string, string> = {
  checks: 'commands by name, as in { test: npm test }',
  app: 'keys with values, as in { start: npm start }',
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const valid = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : ROLES;
    return issue.keys.map((key) => `unknown key "${key}". ${suggest(key, valid)}`).join(' ');
  }
  if (issue.code === 'invalid_value') return unknownValue(issue.input, issue.values);
  if (issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options)) {
    return unknownValue(z.object({ type: z.unknown() }).safeParse(issue.input).data?.type, issue.options);
  }
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'is missing';
  const form = EXAMPLES[issue.path?.join('.') ?? ''] ?? FORMS[issue.expected];
  return form && `must be ${form}`;
}

function unknownValue(value: unknown, valid: unknown[]): string | undefined {
  if (value === undefined) return `is missing. Choose from: ${valid.join(', ')}.`;
  return typeof value === 'string' ? `unknown value "${value}". ${suggest(value, valid.map(String))}` : undefined;
}

/** Of a union's alternatives, only the one with the value's own shape has something useful to say. */
function explain(issue: z.core.$ZodIssue, parents: PropertyKey[]): string[] {
  const path = [...parents, ...issue.path];
  const fits = ({ code, path: inner, input }: z.core.$ZodIssue): boolean =>
    inner.length > 0 || (code === 'invalid_value' ? typeof input === 'string' : code !== 'invalid_type');
  const alternatives = issue.code === 'invalid_union' ? issue.errors : issue.code === 'invalid_key' && [issue.issues];
  const causes = alternatives ? (alternatives.find((issues) => issues.every(fits)) ?? alternatives[0]) : undefined;
  if (causes) return causes.flatMap((cause) => explain(cause, path));
  return [path.length > 0 ? `${z.core.toDotPath(path)}: ${issue.message}` : issue.message];
}

export function parseConfig(text: string, file: string): ConfigFile {
  let document: unknown;
  try {
    // A key with nothing after it, as when its lines are commented out, counts as absent.
    document = parseYaml(text, (_, value) => value ?? undefined, { merge: true, logLevel: 'error' });
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error).trim()}`);
  }
  const parsed = configFile.safeParse(document ?? {}, { error: wording, reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => explain(issue, []));
  const oddLine = text.split('\n').findIndex((line) => line.includes('\u00a0')) + 1;
  if (oddLine) problems.push(`line ${oddLine} holds a non-breaking space, which YAML does not take for a space`);
  throw new UsageError(problems.map((problem) => `${file}: ${problem}`).join('\n'));
}
