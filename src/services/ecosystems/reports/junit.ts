import { resolve } from 'node:path';
import * as z from 'zod';
import { emptyInventory, type Inventory, type TestResult } from '../inventory.ts';
import { type CheckLocation, pathIn } from '../location.ts';

const detail = z.union([
  z.string(),
  z
    .object({ '@message': z.string().optional(), '#text': z.string().optional() })
    .transform((node) => node['#text'] ?? node['@message'] ?? ''),
]);

const testCase = z
  .object({
    '@name': z.string().default(''),
    '@classname': z.string().default(''),
    '@file': z.string().optional(),
    '@status': z.string().default(''),
    failure: z.array(detail).default([]),
    error: z.array(detail).default([]),
    'system-out': detail.catch(''),
    skipped: z.unknown().optional(),
    flakyFailure: z.unknown().optional(),
    flakyError: z.unknown().optional(),
  })
  .transform((node) => ({
    name: node['@name'],
    classname: node['@classname'],
    file: node['@file'],
    details: [...node.failure, ...node.error],
    output: node['system-out'],
    flaky: (node.flakyFailure ?? node.flakyError) !== undefined || undefined,
    isSkipped: node.skipped !== undefined || /^(skipped|disabled|notrun)$/.test(node['@status']),
  }));
type TestCase = z.infer<typeof testCase>;

const suite = z.object({
  testcase: z.array(testCase).optional(),
  get testsuite() {
    return z.array(z.union([suite, z.string()])).optional();
  },
  get testsuites() {
    return z.array(z.union([suite, z.string()])).optional();
  },
});

const LISTS = new Set(['testsuites', 'testsuite', 'testcase', 'failure', 'error']);

function casesOf(node: z.infer<typeof suite> | string): TestCase[] {
  if (typeof node === 'string') return [];
  return [...(node.testcase ?? []), ...[...(node.testsuites ?? []), ...(node.testsuite ?? [])].flatMap(casesOf)];
}

async function parseCases(xml: string): Promise<TestCase[]> {
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    parseTagValue: false,
    htmlEntities: true,
    isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && LISTS.has(name),
  });
  return casesOf(suite.parse(parser.parse(xml, true)));
}

function resultOf({ details, output, isSkipped, flaky }: TestCase): Pick<TestResult, 'status' | 'message' | 'flaky'> {
  if (isSkipped) return { status: 'skipped' };
  if (details.length === 0) return { status: 'passed', flaky };
  // CTest says at most that a test failed, and why is in what the test printed.
  const message = details.join('\n');
  return { status: 'failed', message: /\s/.test(message) ? message : `${message}\n${output}`.trim() };
}

function classFiles({ files }: CheckLocation): Map<string, string> {
  const sources = [...files].map((path) => /(?:^|\/)src\/\w+\/(?:java|kotlin|scala|groovy)\/(.+)\.\w+$/.exec(path));
  return new Map(sources.flatMap((match) => (match?.[1] ? [[match[1].replaceAll('/', '.'), match.input]] : [])));
}

/** Throws where a text is no well-formed report. */
export async function readJunit(xmls: string[], location: CheckLocation): Promise<Inventory> {
  const inventory = emptyInventory();
  const sources = classFiles(location);
  for (const each of (await Promise.all(xmls.map(parseCases))).flat()) {
    const { classname, name: title } = each;
    const source = sources.get(classname.replace(/\$.*/, ''));
    const file = each.file ? pathIn(location, each.file) : (source ?? classname);
    const result = resultOf(each);
    const name = source ? `${classname}.${title}` : title;
    // Surefire reports a class that cannot be set up as a test without a name.
    if (result.status === 'failed' && ['', classname].includes(title) && source) {
      inventory.broken.push({ file, message: result.message ?? '' });
    } else inventory.tests.push({ file, name, title, ...result });
  }
  return inventory;
}

/** Gives pytest's own report the names that the plugin would. */
export async function readPytestReport(xml: string, { files }: CheckLocation): Promise<Inventory> {
  const inventory = emptyInventory();
  for (const each of await parseCases(xml)) {
    const parts = (each.classname || each.name).split('.');
    const depth =
      parts.findLastIndex((_, index) => files.has(`${parts.slice(0, index + 1).join('/')}.py`)) + 1 || parts.length;
    const file = `${parts.slice(0, depth).join('/')}.py`;
    const result = resultOf(each);
    const name = [...parts.slice(depth), each.name].join('::');
    if (!each.classname && result.status === 'failed') inventory.broken.push({ file, message: result.message ?? '' });
    else if (each.name)
      inventory.tests.push({ file, name, title: each.name, ...result, inline: /^\w+\./.test(each.name) });
  }
  return inventory;
}

/** Bun gives paths from the folder where it ran, and the suites around a test from the inside out. */
export async function readBunReport(xml: string, folder: string, location: CheckLocation): Promise<Inventory> {
  const inventory = emptyInventory();
  for (const each of await parseCases(xml)) {
    const file = pathIn(location, resolve(folder, each.file ?? ''));
    const result = resultOf(each);
    const name = [...each.classname.split(' > ').filter(Boolean).reverse(), each.name].join(' > ');
    if (each.name === '(unhandled error)') inventory.broken.push({ file, message: result.message ?? '' });
    else inventory.tests.push({ file, name, title: each.name, ...result });
  }
  return inventory;
}
