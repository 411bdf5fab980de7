/**
 * Preloaded into every Node process of a check. It listens to node:test, mocha, jest and vitest beside whatever
 * reporters the project names, and writes the lines that records.ts reads.
 */
export const NODE_PROBE = String.raw`'use strict';
if (!require('node:worker_threads').isMainThread) return;
const EventEmitter = require('node:events');
const { readFileSync, realpathSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { settings, claim, openRecord } = require('./support.cjs');
// A forked process may get this file among its flags after the runner was found.
if (!process.env.NODE_OPTIONS?.includes(settings.added.NODE_OPTIONS.trim())) return;
const { stringify } = JSON;
const REPORTER = path.join(__dirname, 'reporter.cjs');
const entry = process.argv[1] ?? '';

function textOf(error) {
  const message = String(error?.message ?? error ?? '');
  const stack = String(error?.stack ?? '');
  return stack.includes(message) ? stack : message + '\n' + stack;
}

// Listeners of 'exit' may set the exit code, so this runs after all of them.
function atExit(action) {
  const { emit } = process;
  process.emit = function (event, ...rest) {
    const result = emit.call(this, event, ...rest);
    if (event === 'exit') action();
    return result;
  };
}

function begin(file = '') {
  const append = openRecord('.jsonl');
  const write = (record) => append(stringify(record) + '\n');
  let failures = 0;
  write({ kind: 'begin', file });
  return {
    test(test) {
      if (test.status === 'failed') failures++;
      write({ kind: 'test', ...test });
    },
    broken: (file, message) => write({ kind: 'broken', file, message }),
    cutShort: (file, message) => write({ kind: 'cutShort', file, message }),
    end: () => write({ kind: 'end' }),
    forgive() {
      if (settings.goOn && failures > 0) process.exitCode = 0;
    },
  };
}

// node:test takes a file that leaves with 0 for a pass, and does not mention a crash in a file with a failed test.
function watchExit(run) {
  const { exit } = process;
  process.exit = function (...args) {
    const caller = String(new Error().stack).split('\n')[2] ?? '';
    const code = Number(args[0] ?? process.exitCode ?? 0);
    const isOwn = [entry, pathToFileURL(entry).href].some((name) => caller.includes(name));
    if (!/[( ]node:/.test(caller)) {
      const message = 'process.exit(' + code + ') was called ' + caller.trim();
      if (code !== 0) run.broken(entry, message);
      else if (!isOwn) run.cutShort(entry, message);
    }
    return exit.apply(this, args);
  };
}

function isWholeFile(data) {
  return data.nesting === 0 && path.resolve(String(data.name)) === data.file;
}

function nodeTestListener(first) {
  const run = begin();
  if (!isWholeFile(first)) {
    claim();
    if (entry) watchExit(run);
  }
  atExit(() => {
    run.end();
    run.forgive();
  });
  const open = [];
  return (event, data) => {
    if (event === 'test:start') open[data.nesting] = data.name;
    if (event === 'test:diagnostic' && /^Error: .* asynchronous activity after/s.test(data.message)) {
      run.broken(data.file ?? '', data.message);
    }
    if (event !== 'test:pass' && event !== 'test:fail') return;
    const { error, type } = data.details ?? {};
    const failed = event === 'test:fail' && error?.failureType !== 'subtestsFailed';
    const message = failed ? textOf(error?.cause ?? error) : undefined;
    const file = data.file ?? entry;
    const isOff = [data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false);
    if (failed && !isOff && (type === 'suite' || isWholeFile(data))) run.broken(file, message);
    else if (type !== 'suite') {
      const titles = isWholeFile(data) ? [] : [...open.slice(0, data.nesting), data.name];
      run.test({ file, titles, status: isOff ? 'skipped' : failed ? 'failed' : 'passed', message });
    }
  };
}

function mochaListener(runner) {
  claim();
  const run = begin();
  atExit(run.forgive);
  (function unbail(suite) {
    suite.bail(false);
    suite.suites.forEach(unbail);
  })(runner.suite);
  const statuses = { pass: 'passed', fail: 'failed', pending: 'skipped' };
  return (event, test, error) => {
    if (event === 'end') run.end();
    if (!Object.hasOwn(statuses, event)) return;
    const file = test.file ?? test.parent?.file ?? '';
    const message = error && textOf(error);
    if (event === 'fail' && (test.type === 'hook' || !file)) run.broken(file, test.title + ': ' + message);
    else run.test({ file, titles: test.titlePath(), status: statuses[event], message });
  };
}

// Both runners announce their results as events. The first emitter to do so is the check's own.
function watchEmitters() {
  const { emit } = EventEmitter.prototype;
  let source;
  let listener;
  EventEmitter.prototype.emit = function (event, ...rest) {
    if (!source && event === 'test:enqueue' && this.constructor.name === 'TestsStream') {
      source = this;
      listener = nodeTestListener(rest[0]);
    } else if (!source && event === 'start' && this.suite?.root === true && typeof this.runSuite === 'function') {
      source = this;
      listener = mochaListener(this);
    }
    if (source && this === source) listener(event, ...rest);
    return emit.call(this, event, ...rest);
  };
  return () => {
    source = {};
  };
}

// A runner that finds no test files may exit before it tells its reporters anything. That is an empty inventory.
function beginLater() {
  claim();
  begin().end();
  let run;
  atExit(() => run?.forgive());
  return () => (run ??= begin());
}

function jestReporter(started) {
  const statuses = { passed: 'passed', failed: 'failed' };
  return class {
    onRunStart() {
      started();
    }
    onRunComplete(_contexts, results) {
      const run = started();
      for (const { testFilePath: file, testExecError, failureMessage, testResults } of results.testResults) {
        if (testExecError) run.broken(file, failureMessage ?? textOf(testExecError));
        for (const test of testResults) {
          const status = test.failing && test.status === 'passed' ? 'skipped' : (statuses[test.status] ?? 'skipped');
          const titles = [...test.ancestorTitles, test.title];
          run.test({ file, titles, status, message: test.failureMessages.join('\n') || undefined });
        }
      }
      run.end();
    }
  };
}

// Jest's --reporters would replace the project's own, so this one joins them once the configuration is read.
function watchJest(stopWatching) {
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (request !== 'jest-config' || !/@jest[\\/]core/.test(rest[0]?.filename ?? '')) return loaded;
    async function readConfigs(...args) {
      const read = await loaded.readConfigs(...args);
      if (exports.Reporter || args[0].listTests || args[0].showConfig || args[0].clearCache) return read;
      stopWatching();
      exports.Reporter = jestReporter(beginLater());
      const own = read.globalConfig.reporters ?? [['default', {}]];
      const reporters = [...own, [REPORTER, {}]];
      return { ...read, globalConfig: Object.freeze({ ...read.globalConfig, bail: 0, reporters }) };
    }
    return { ...loaded, __esModule: true, readConfigs };
  };
}

function recordVitestTask(run, task, file, titles, inline) {
  const { state, errors = [] } = task.result ?? {};
  const message = errors.map(textOf).join('\n') || undefined;
  if (task.tasks) {
    if (state === 'fail' && message) run.broken(file, message);
    for (const child of task.tasks) recordVitestTask(run, child, file, [...titles, child.name], inline);
  } else {
    const status = state === 'fail' ? 'failed' : state === 'pass' && !task.fails ? 'passed' : 'skipped';
    run.test({ file, titles, status, message, inline });
  }
}

// From version 5 on, Vite's copy of the options is the resolved one, and only the file has what the project wrote.
async function vitestOptions(vitest) {
  const { test, configFile, mode } = (vitest.vite ?? vitest.server).config;
  if (![test?.reporters].flat(2).includes(REPORTER)) return test;
  if (!configFile) return undefined;
  const vite = await import(pathToFileURL(Module.createRequire(realpathSync(entry)).resolve('vite')).href);
  return (await vite.loadConfigFromFile({ command: 'serve', mode }, configFile)).config.test;
}

// Vitest's --reporter replaces the reporters of its configuration file, so they are put back.
async function restoreVitestReporters(vitest) {
  const load = (name) => import(pathToFileURL(path.join(realpathSync(entry), '..', 'dist', name)).href);
  const ReportersMap = (await load('node.js')).ReportersMap ?? (await load('reporters.js')).ReportersMap;
  const named = [(await vitestOptions(vitest))?.reporters ?? []].flat();
  for (const item of named.length > 0 ? named : ['default']) {
    const [name, options = {}] = [item].flat();
    let reporter = name;
    if (typeof name === 'string') {
      const id = name === 'html' ? '@vitest/ui/reporter' : name.replace(/^\.\.?\//, (start) => vitest.config.root + '/' + start);
      const Reporter = ReportersMap[name] ?? (await (vitest.import?.(id) ?? vitest.runner.executeId(id))).default;
      reporter = new Reporter(options);
    }
    vitest.reporters.push(reporter);
    await reporter.onInit?.(vitest);
  }
}

function watchVitest() {
  const started = beginLater();
  const namesReporter = process.argv.some((word) => /^--reporter(=|$)/.test(word));
  const dashes = process.argv.indexOf('--');
  process.argv.splice(dashes < 0 ? process.argv.length : dashes, 0, '--reporter=' + REPORTER);
  exports.Reporter = class {
    async onInit(vitest) {
      this.vitest = vitest;
      for (const { config } of [vitest, ...vitest.projects]) config.bail = 0;
      if (!namesReporter) await restoreVitestReporters(vitest);
    }
    onTaskUpdate() {
      started();
    }
    onFinished() {
      this.onTestRunEnd();
    }
    onTestRunEnd() {
      if (this.isDone) return;
      this.isDone = true;
      const run = started();
      for (const task of this.vitest.state.getFiles()) {
        const inline = readFileSync(task.filepath, 'utf8').includes('import.meta.vitest');
        recordVitestTask(run, task, task.filepath, [], inline);
      }
      for (const error of this.vitest.state.getUnhandledErrors()) run.broken('', textOf(error));
      run.end();
    }
  };
}

if (process.env.NODE_TEST_CONTEXT) {
  claim();
  const run = begin(entry);
  watchExit(run);
  atExit(run.end);
} else if (/[\\/]vitest(\.mjs)?$/.test(entry) && !/^(list|bench|init)$/.test(process.argv[2])) {
  watchVitest();
} else {
  watchJest(watchEmitters());
}
`;

/** Jest and vitest load a reporter from a path. */
export const NODE_REPORTER = "module.exports = require('./node.cjs').Reporter;\n";
