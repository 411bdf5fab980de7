// Preloaded into every Node process and thread of the candidate's run. It puts a breakpoint on each changed statement,
// and takes it away at the first hit. Unlike V8's coverage, that shares no counters with the project's own.
'use strict';
const { checkout, tell, isTold, files } = require('./facts.cjs');
const { isOwn, locate, pathOf } = require('./locate.cjs');

// Package managers and TypeScript's checkers run none of the project's code themselves.
const isTool = /[\\/](npm|npx|pnpm|yarn|corepack|node_modules[\\/]\.bin[\\/]ts[cd])(-cli)?(\.c?js)?$/.test(
  process.argv[1] ?? '',
);
// `node --test` has no inspector itself, and runs each file in a process that has one.
const flags = process.execArgv.join(' ');
const onlyStartsTests = process.execArgv.includes('--test') && !/test-isolation[= ]none/.test(flags);
const isDone = () => Object.values(files).every(({ statements }) => statements.every(({ id }) => isTold(`ran-${id}`)));

/**
 * node:test has a process for each file, and vitest names the file that it is running. Elsewhere it is often on the stack.
 * @param {number} id
 * @param {string[]} stack
 */
function tellTestFile(id, stack) {
  const own = [...stack, Reflect.get(globalThis, '__vitest_worker__')?.filepath ?? process.argv[1] ?? ''];
  const file = own.map(pathOf).findLast(isOwn);
  if (file) tell(`by-${id}-${file.slice(checkout.length + 1).replace(/[\\/]/g, '|')}`);
}

function trace() {
  const session = new (require('node:inspector').Session)();
  session.connect();

  /**
   * A session in the same thread answers at once.
   * @param {string} method
   * @param {object} [parameters]
   * @returns {any}
   */
  function ask(method, parameters) {
    let answer;
    session.post(method, parameters, (_error, result) => {
      answer = result;
    });
    return answer;
  }

  /** @type {Map<string, number>} By breakpoint, its statement. */
  const breakpoints = new Map();
  /** @type {Map<string, string>} By a script's id. */
  const urls = new Map();
  session.on('Debugger.scriptParsed', ({ params }) => {
    urls.set(params.scriptId, params.url);
    try {
      for (const { id, location } of locate(params, ask)) {
        const set = ask('Debugger.setBreakpoint', { location });
        if (set) breakpoints.set(set.breakpointId, id);
        tell(set ? `watched-${id}` : 'doubt-node');
      }
    } catch {
      tell('doubt-node');
    }
  });
  session.on('Debugger.paused', ({ params }) => {
    const hit = new Set(params.hitBreakpoints?.map((breakpoint) => breakpoints.get(breakpoint)));
    const stack = params.callFrames.map(({ location }) => urls.get(location.scriptId) ?? '');
    for (const [breakpointId, id] of breakpoints) {
      if (!hit.has(id)) continue;
      if (!isTold(`ran-${id}`)) tellTestFile(id, stack);
      tell(`ran-${id}`);
      breakpoints.delete(breakpointId);
      ask('Debugger.removeBreakpoint', { breakpointId });
    }
    ask('Debugger.resume');
  });
  tell(ask('Debugger.enable', { maxScriptsCacheSize: 0 }) ? 'started-node' : 'doubt-node');
}

try {
  if (!isTool && !isDone()) {
    if (!onlyStartsTests) trace();
    require('./children.cjs').watchChildren();
  }
} catch {
  tell('doubt-node');
}
