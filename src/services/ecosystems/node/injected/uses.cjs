// Notes which file of the checkout uses which. checkouts/uses.ts describes the lines and reads them.
'use strict';
const { appendFileSync } = require('node:fs');
/** @type {any} */
const Module = require('node:module');
const { isAbsolute, join, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { calls, watchCalls } = require('./calls.cjs');

const { HIVE_USES_FOLDER: folder = '', HIVE_USES_CHECKOUT: checkout = '' } = process.env;
const name = `${process.pid}-${process.hrtime.bigint()}`;
const output = join(folder, `node-${name}`);
const entry = process.argv[1];
const written = new Set();
const required = new Set();

/** @param {string | null | undefined} path */
function isOwn(path) {
  return Boolean(path?.startsWith(checkout + sep) && !path.includes(`${sep}node_modules${sep}`, checkout.length));
}

/**
 * @param {string} user
 * @param {string} path
 */
function write(user, path) {
  const line = `${user}\t${path}\n`;
  if (written.has(line)) return;
  written.add(line);
  try {
    appendFileSync(output, line);
  } catch {
    // A test has replaced the file system, or the run is over. Hive takes what it was not told for unknown.
  }
}

/** The files of the calls that led here, the nearest first, without Node's own and Hive's. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Reflect.set(Error, 'prepareStackTrace', (/** @type {unknown[]} */ ...args) => args[1]);
  Reflect.set(Error, 'stackTraceLimit', 40);
  const sites = /** @type {unknown} */ (new Error().stack);
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return (Array.isArray(sites) ? sites : [])
    .map((/** @type {NodeJS.CallSite} */ site) => site.getFileName() ?? '')
    .map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file))
    .filter((file) => isAbsolute(file) && !file.startsWith(__dirname));
}

/** The file for whose sake this process runs, if there is one. */
function owner() {
  const file = Reflect.get(globalThis, '__vitest_worker__')?.filepath ?? entry;
  return isOwn(file) ? `~${file}` : '';
}

/** @param {string} path */
function noteRead(path) {
  if (!isOwn(path) || (required.has(path) && required.delete(path))) return;
  const files = callers();
  // Jest reads every file for its index, and loads each module anew for each test file.
  if (files.some((file) => file.includes('jest-haste-map'))) return;
  const user = files.slice(0, 4).some((file) => file.includes('jest-runtime')) ? files.find(isOwn) : files[0];
  if (isOwn(files[0]) || path.endsWith('.py')) calls.add(`${path}#`);
  // A library may keep what it has read, and give it to later callers unseen.
  write(user && isOwn(user) ? user : owner(), path);
}

/** @param {any[]} args Those of `Module._load`, which is called for a cached module too. */
function noteRequire([request, parent, isMain]) {
  const isByProject = isOwn(parent?.filename);
  try {
    const path = isByProject || isOwn(request) ? Module._resolveFilename(request, parent, isMain) : undefined;
    if (!isOwn(path)) return;
    if (!Module._cache[path]) required.add(path);
    write(isByProject ? parent.filename : owner(), path);
  } catch {
    // The load itself reports a module that is not there.
  }
}

/** @param {unknown[]} args */
function noteListing([listed]) {
  const path = listed instanceof URL && listed.protocol === 'file:' ? fileURLToPath(listed) : listed;
  const folderPath = typeof path === 'string' ? resolve(path) + sep : '';
  if (isOwn(folderPath)) write(callers().find(isOwn) ?? owner(), folderPath);
}

/** @param {unknown[]} words */
function noteHelper(words) {
  const text = words.filter((word) => typeof word === 'string').join(' ');
  if (text) write('', `!${text.replace(/\s+/g, ' ')}`);
}

/** @param {any[]} args */
function noteConnection(args) {
  const [target] = args.flat();
  noteHelper([target?.path ?? target]);
}

/** @param {any[]} args */
function noteSpawn([first, second]) {
  noteHelper([first?.args ?? first, second].flat());
  calls.add('*');
  const user = callers().find(isOwn) ?? owner();
  if (user) write(user, '*');
}

watchCalls(join(folder, `calls-${name}`), isOwn);

module.exports = { noteRead, noteRequire, noteListing, noteConnection, noteSpawn };
