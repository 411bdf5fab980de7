'use strict';
const { readFileSync, realpathSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { settings, selectFiles, titlePattern } = require('../../../injected/runners/support.cjs');
const { entry, textOf, lazyRecorder } = require('./recorder.cjs');
const { slot } = require('./reporter-slot.cjs');

const WORDS = process.argv.slice(2);

/** @param {any} task */
function statusOf({ result, fails }) {
  if (result?.state === 'fail') return 'failed';
  return result?.state === 'pass' && !fails ? 'passed' : 'skipped';
}

/**
 * @param {InstanceType<typeof import('./recorder.cjs').Recorder>} recorder
 * @param {any} task A file, a suite or a test.
 * @param {{ file: string, titles: string[], inline: boolean }} place
 */
function recordTask(recorder, task, place) {
  const status = statusOf(task);
  const message = (task.result?.errors ?? []).map(textOf).join('\n') || undefined;
  if (!task.tasks) recorder.test({ ...place, status, message, flaky: task.result?.retryCount > 0 || undefined });
  else if (status === 'failed' && message) recorder.problem('broken', place.file, message);
  for (const child of task.tasks ?? [])
    recordTask(recorder, child, { ...place, titles: [...place.titles, child.name] });
}

/**
 * From version 5 on, Vite's copy of the options is the resolved one, and only the file has what the project wrote.
 * @param {any} vitest
 */
async function configuredOptions(vitest) {
  const { test, configFile, mode } = (vitest.vite ?? vitest.server).config;
  if (![test?.reporters].flat(2).includes(slot.path)) return test;
  if (!configFile) return undefined;
  const vite = await import(pathToFileURL(createRequire(realpathSync(entry)).resolve('vite')).href);
  return (await vite.loadConfigFromFile({ command: 'serve', mode }, configFile)).config.test;
}

/**
 * @param {any} vitest
 * @param {string} name
 */
async function loadReporter(vitest, name) {
  /** @param {string} file */
  const load = (file) => import(pathToFileURL(join(realpathSync(entry), '..', 'dist', file)).href);
  const builtIn = (await load('node.js')).ReportersMap ?? (await load('reporters.js')).ReportersMap;
  const path = name.replace(/^\.\.?\//, (start) => `${vitest.config.root}/${start}`);
  const id = name === 'html' ? '@vitest/ui/reporter' : path;
  return builtIn[name] ?? (await (vitest.import?.(id) ?? vitest.runner.executeId(id))).default;
}

/**
 * Vitest's --reporter replaces the reporters of its configuration file, so they are put back.
 * @param {any} vitest
 */
async function restoreReporters(vitest) {
  const named = [(await configuredOptions(vitest))?.reporters ?? []].flat();
  for (const item of named.length > 0 ? named : ['default']) {
    const [name, options = {}] = [item].flat();
    const reporter = typeof name === 'string' ? new (await loadReporter(vitest, name))(options) : name;
    vitest.reporters.push(reporter);
    await reporter.onInit?.(vitest);
  }
}

/** @param {any} vitest */
function selectTests(vitest) {
  for (const { config } of [vitest, ...vitest.projects]) {
    // A clean checkout has no change of its own, so `--changed` would run no test.
    config.changed = undefined;
    if (titlePattern()) config.testNamePattern ??= new RegExp(`${titlePattern()}$`);
    if (!namesFiles() && config.isolate === false) selectFiles(true);
  }
}

/**
 * Vite loads the modules for the tests, so only its graph tells who imports what. See ../watch-loads.cjs.
 * @param {any} vitest
 */
function recordImports(vitest) {
  const folder = process.env.HIVE_USES_FOLDER;
  if (!folder) return;
  const lines = vitest.projects.flatMap((/** @type {any} */ { vite, server = vite, config }) => {
    const graphs = Object.values(server.environments ?? [server]).map(({ moduleGraph }) => moduleGraph);
    const imports = graphs
      .flatMap((graph) => [...graph.idToModuleMap.values()])
      .flatMap(({ file, importers }) =>
        (importers.size > 0 ? [...importers] : [{}]).map((by) => `${by.file ?? ''}\t${file}\n`),
      );
    return [...imports, ...[config.setupFiles, config.globalSetup].flat().map((file) => `\t${file}\n`)];
  });
  writeFileSync(join(folder, `vite-${process.pid}`), lines.join(''));
}

/** @param {boolean} commandNamesReporter */
function createReporter(commandNamesReporter) {
  const getRecorder = lazyRecorder();
  return class {
    /** @type {any} */
    vitest;
    isDone = false;

    /** @param {any} vitest */
    async onInit(vitest) {
      this.vitest = vitest;
      for (const { config } of [vitest, ...vitest.projects]) config.bail = Number(settings.stopAtFailure);
      selectTests(vitest);
      if (!commandNamesReporter) await restoreReporters(vitest);
    }

    onTaskUpdate() {
      getRecorder();
    }

    onFinished() {
      this.onTestRunEnd();
    }

    onTestRunEnd() {
      if (this.isDone) return;
      this.isDone = true;
      const recorder = getRecorder();
      for (const task of this.vitest.state.getFiles()) {
        const inline = readFileSync(task.filepath, 'utf8').includes('import.meta.vitest');
        recordTask(recorder, task, { file: task.filepath, titles: [], inline });
      }
      for (const error of this.vitest.state.getUnhandledErrors()) recorder.problem('broken', '', textOf(error));
      recorder.end();
      recordImports(this.vitest);
    }
  };
}

/** Hive's files would be added to those that the command names, and might not belong with them. */
function namesFiles() {
  const takesValue = /^(-c|-r|--(config|root|project|reporter|environment|mode|pool|dir))$/;
  return WORDS.some((word, index) => !/^(-|run$)/.test(word) && !takesValue.test(WORDS[index - 1] ?? ''));
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () => /[\\/]vitest(\.mjs)?$/.test(entry) && !/^(list|bench|init)$/.test(process.argv[2] ?? ''),
  install(ownsProcess) {
    if (!ownsProcess) return;
    slot.Reporter = createReporter(process.argv.some((word) => /^--reporter(=|$)/.test(word)));
    const onlyFiles = namesFiles() ? [] : (selectFiles() ?? []);
    const dashes = process.argv.indexOf('--');
    process.argv.splice(dashes < 0 ? process.argv.length : dashes, 0, `--reporter=${slot.path}`, ...onlyFiles);
  },
};

module.exports = watcher;
