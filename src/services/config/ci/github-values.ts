// The combinations of a GitHub job's matrix, and the expressions that read them.
import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../../source/tables.ts';

const MOST_COMBINATIONS = 64;

type Combination = Record<string, unknown>;

/** What an expression may read. */
export interface Known {
  matrix: Combination;
  env: Record<string, string>;
  /** The matrix is written out, so a key that it lacks is empty. */
  isComplete: boolean;
}

function entriesOf(list: unknown): Combination[] {
  return [list].flat().map(Object);
}

/** In GitHub's order. A job without a matrix has one, which is empty. */
export function combinationsOf({ include = [], exclude = [], ...lists }: Combination): Combination[] {
  let product: Combination[] = [{}];
  for (const [key, values] of Object.entries(lists))
    product = product
      .flatMap((each) => [values].flat().map((value) => ({ ...each, [key]: value })))
      .slice(0, MOST_COMBINATIONS);
  const fits = (entry: Combination, each: Combination): boolean =>
    Object.entries(entry).every(([key, value]) => !(key in lists) || isDeepStrictEqual(value, each[key]));
  if (Object.keys(lists).length === 0 && entriesOf(include).length > 0) return entriesOf(include);
  const kept = product.filter((each) => !entriesOf(exclude).some((entry) => fits(entry, each)));
  return [
    ...kept.map((each) => Object.assign({}, ...entriesOf(include).filter((entry) => fits(entry, each)), each)),
    ...entriesOf(include).filter((entry) => !kept.some((each) => fits(entry, each))),
  ];
}

function operandOf(text: string, known: Known): unknown {
  if (/^'[^']*'$/.test(text)) return text.slice(1, -1);
  if (/^([\d.]+|true|false)$/.test(text)) return text === 'false' ? false : text;
  if (text === 'runner.os') return 'Linux';
  const [, path, index] = /^((?:matrix|env)\.[\w.-]+)(?:\[(\d+)\])?$/.exec(text) ?? [];
  const value = path && (index ? Object(valueAt(known, path))[index] : valueAt(known, path));
  if (String(value).includes('${{')) return undefined;
  return value ?? (path?.startsWith('matrix.') && known.isComplete ? '' : undefined);
}

function comparisonOf(text: string, known: Known): unknown {
  const [left = '', operator, right = ''] = text.trim().split(/\s*([=!]=)\s*/);
  const isNegated = !operator && left.startsWith('!');
  const [one, other] = [operandOf(isNegated ? left.slice(1).trim() : left, known), operandOf(right, known)];
  if (one === undefined || (operator && other === undefined)) return undefined;
  if (!operator) return isNegated ? !one : one;
  return (String(one).toLowerCase() === String(other).toLowerCase()) === (operator === '==');
}

/** Reads values, `==`, `!=`, `&&` and `||`. Undefined for any other expression, and where it needs an unknown value. */
export function evaluate(expression: string, known: Known): unknown {
  let value: unknown;
  for (const alternative of expression.includes('(') ? [] : expression.split('||')) {
    const values = alternative.split('&&').map((each) => comparisonOf(each, known));
    value =
      values.find((each) => each !== undefined && !each) ?? (values.includes(undefined) ? undefined : values.at(-1));
    if (value || value === undefined) break;
  }
  return value;
}
