export const TASK = 'Fix total() so that the discount applies to the whole cart';

export const CODE_FILE = 'src/cart.js';
export const TEST_FILE = 'test/cart.test.js';

export const CODE = `/** The price of a cart in cents, after a discount in percent. */
export function total(items, discount = 0) {
  const sum = items.reduce((cents, item) => cents + item.cents * item.count, 0);
  return Math.round(sum - discount);
}
`;

export const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

const cart = [
  { cents: 250, count: 2 },
  { cents: 1500, count: 1 },
];

test('an empty cart is free', () => assert.equal(total([]), 0));
test('adds up the items', () => assert.equal(total(cart), 2000));
test('takes a percentage off', () => assert.equal(total(cart, 10), 1800));
`;
