// Finds the changed statements in a script that V8 has compiled, through its source map if it has one.
'use strict';
const { readFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { basename, dirname, isAbsolute, join, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { checkout, files, tell, isTold } = require('./facts.cjs');

/** @typedef {{ scriptId: string, lineNumber: number, columnNumber: number, type?: string }} Location */
/** @typedef {{ file: string, row: number, column: number, isExact: boolean }} Origin */
/** @typedef {(method: string, parameters?: object) => any} Ask */

const { parse } = JSON;
/** Listing the places for breakpoints compiles every function, which takes too long in a large bundle. */
const LARGEST_SCRIPT = 1_000_000;
/** V8 lists no more in one answer. */
const PAGE = 1000;
const BREAKPOINTS_PER_STATEMENT = 6;
const names = new Set(Object.keys(files).map((file) => basename(file)));
/** @type {Set<string> | undefined} */
let tracked;

/** @param {string} url */
function pathOf(url) {
  return url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '');
}

/**
 * Whether a file is what a build has made in the checkout. It may hold a copy of the changed code.
 * @param {string} path
 */
function isBuilt(path) {
  tracked ??= new Set(parse(readFileSync(join(process.env.HIVE_NODE_LINES ?? '', 'tracked.json'), 'utf8')));
  return isOwn(path) && !tracked.has(path.slice(checkout.length + 1).replaceAll(sep, '/'));
}

/** @param {string} path */
function isOwn(path) {
  return path.startsWith(checkout + sep) && !path.includes(`${sep}node_modules${sep}`, checkout.length);
}

/**
 * @param {string} path
 * @param {string} url
 * @returns {{ sources: string[] } | undefined}
 */
function readMap(path, url) {
  const isInline = url.startsWith('data:');
  const file = isInline ? path : resolve(dirname(path), pathOf(url));
  const text = isInline
    ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString()
    : readFileSync(file, 'utf8');
  const map = parse(text);
  const sources = map.sources.map((/** @type {string} */ source) =>
    resolve(dirname(file), pathOf(map.sourceRoot ?? ''), pathOf(source ?? '')),
  );
  return { ...map, sources };
}

/**
 * @param {any} map
 * @returns {(location: Location) => Origin | undefined}
 */
function throughMap(map) {
  const sourceMap = new SourceMap(map);
  return ({ lineNumber, columnNumber }) => {
    /** @type {any} */
    const entry = sourceMap.findEntry(lineNumber, columnNumber);
    if (entry.generatedLine !== lineNumber) return undefined;
    const isExact = entry.generatedColumn === columnNumber;
    return { file: entry.originalSource, row: entry.originalLine, column: entry.originalColumn, isExact };
  };
}

/**
 * Without a map, the script must have the file's lines. A loader may blank out types, and wrap the whole.
 * @param {string} file
 * @param {string} source
 * @returns {((location: Location) => Origin) | undefined}
 */
function inPlace(file, source) {
  const [own, compiled] = [(files[file]?.text ?? '').trimEnd().split(/\r?\n/), source.split(/\r?\n/)];
  const isSame = own.every(
    (line, row) => row === 0 || line.trimEnd().length >= (compiled[row]?.trimEnd().length ?? 1e9),
  );
  const shift = Math.max(0, compiled[0]?.indexOf(own[0] ?? '') ?? 0);
  if (!isSame || /[\u2028\u2029]/.test(source)) return undefined;
  return ({ lineNumber: row, columnNumber }) => ({
    file,
    row,
    column: columnNumber - (row ? 0 : shift),
    isExact: true,
  });
}

/**
 * @param {string} scriptId
 * @param {Ask} ask
 * @returns {Location[]}
 */
function listLocations(scriptId, ask) {
  const all = [];
  for (let start = { scriptId, lineNumber: 0, columnNumber: 0 }; ; ) {
    const { locations } = ask('Debugger.getPossibleBreakpoints', { start });
    all.push(...locations);
    if (locations.length < PAGE) return all;
    const { lineNumber, columnNumber } = locations.at(-1);
    start = { scriptId, lineNumber, columnNumber: columnNumber + 1 };
  }
}

/**
 * Istanbul's counters map to the end of the statement before them, which need not have run.
 * @param {Location[]} locations
 * @param {string} source
 */
function withoutCounters(locations, source) {
  const counters = source.split('\n').map((line) => [...line.matchAll(/\bcov_\w+(\(\))?\.\w(\[\d+\])+\+\+/g)]);
  return locations.filter(
    ({ lineNumber, columnNumber: at }) =>
      !counters[lineNumber]?.some(({ index, 0: text }) => at >= index && at < index + text.length),
  );
}

/**
 * @param {string[]} held The changed files that the script holds.
 * @param {(location: Location) => Origin | undefined} originOf
 * @param {() => Location[]} getLocations
 */
function placeBreakpoints(held, originOf, getLocations) {
  const open = held.flatMap((file) =>
    (files[file]?.statements ?? []).filter(({ id }) => !isTold(`ran-${id}`)).map((each) => ({ ...each, file })),
  );
  for (const { id } of open) tell(`loaded-${id}`);
  /** @type {Map<string, (Origin & { location: Location })[]>} */
  const byRow = new Map();
  for (const location of open.length > 0 ? getLocations() : []) {
    const origin = originOf(location);
    const key = `${origin?.row} ${origin?.file}`;
    if (origin) byRow.set(key, byRow.get(key)?.concat({ ...origin, location }) ?? [{ ...origin, location }]);
  }
  return open.flatMap(({ id, file, spans }) => {
    const inside = spans.flatMap(
      ([row, start, end]) =>
        byRow.get(`${row} ${file}`)?.filter(({ column }) => column >= start && column <= end) ?? [],
    );
    // Code that a compiler has added maps to whatever stands before it.
    const exact = inside.filter(({ isExact }) => isExact);
    const locations = [...new Set((exact.length > 0 ? exact : inside).map(({ location }) => location))];
    return locations.slice(0, BREAKPOINTS_PER_STATEMENT).map((location) => ({ id, location }));
  });
}

/**
 * @param {import('node:inspector').Debugger.ScriptParsedEventDataType} script
 * @param {Ask} ask
 * @returns {{ id: number, location: Location }[]}
 */
function locate({ scriptId, url, sourceMapURL, length = 0, startLine }, ask) {
  if (url.startsWith('node:')) return [];
  const path = pathOf(url);
  const getSource = () => ask('Debugger.getScriptSource', { scriptId }).scriptSource;
  if (!isOwn(path)) {
    const mayBeCopy = ({ text = '' }) =>
      length >= text.length - 2 &&
      (names.has(basename(path)) || !isAbsolute(path)) &&
      getSource().includes(text.trim());
    if (Object.values(files).some(mayBeCopy)) tell('doubt-node');
    return [];
  }
  if (!Object.hasOwn(files, path) && !isBuilt(path)) return [];
  const map = sourceMapURL ? readMap(path, sourceMapURL) : undefined;
  const sources = map?.sources ?? [path];
  if (sources.some(isBuilt)) tell('doubt-node');
  const held = sources.filter((file) => Object.hasOwn(files, file));
  if (held.length === 0 && !Object.hasOwn(files, path)) return [];
  const originOf = map ? throughMap(map) : inPlace(path, getSource());
  if (!originOf || held.length === 0 || length > LARGEST_SCRIPT || startLine !== 0) {
    tell('doubt-node');
    return [];
  }
  return placeBreakpoints(held, originOf, () => withoutCounters(listLocations(scriptId, ask), getSource()));
}

module.exports = { isOwn, locate, pathOf };
