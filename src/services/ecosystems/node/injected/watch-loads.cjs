// Preloaded into every Node process and thread of a check. It notes each source file read from the user's checkout.
// Reads are watched because they are all that the loaders of CommonJS, ES modules, jest and Vite have in common.
'use strict';
const fs = require('node:fs');
const { resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');

const { HIVE_LOADS_FILE: loadsFile, HIVE_LOADS_ROOT: root } = process.env;
const { appendFileSync, existsSync } = fs;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|coffee)$/;
/** Dependencies and tools that are kept in the user's checkout are not the project's code. */
const NOT_PROJECT_CODE = /[\\/](node_modules|site-packages|\.[^\\/]+)[\\/]/;

/** @type {typeof import('./uses.cjs') | undefined} */
const uses = process.env.HIVE_USES_FOLDER ? require('./uses.cjs') : undefined;

/** @param {unknown[]} args */
function noteRead([file]) {
  const path = file instanceof URL && file.protocol === 'file:' ? fileURLToPath(file) : file;
  if (typeof path !== 'string') return;
  uses?.noteRead(resolve(path));
  if (!loadsFile || !root || !path.startsWith(root + sep)) return;
  const isProjectCode = SOURCE.test(path) && !NOT_PROJECT_CODE.test(path.slice(root.length));
  if (isProjectCode && existsSync(path) && existsSync(loadsFile)) appendFileSync(loadsFile, `${path}\n`);
}

/**
 * @param {any} owner
 * @param {string[]} names
 * @param {(args: any[]) => void} note
 */
function watch(owner, names, note) {
  for (const name of names) {
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        note(args);
        return Reflect.apply(target, self, args);
      },
      construct(target, args, newTarget) {
        note(args);
        return Reflect.construct(target, args, newTarget);
      },
    });
  }
}

watch(fs, ['readFileSync', 'openSync', 'readFile', 'open', 'copyFileSync'], noteRead);
watch(fs.promises, ['readFile', 'open', 'copyFile'], noteRead);
if (uses) {
  /** @type {any} */
  const childProcess = require('node:child_process');
  watch(require('node:module'), ['_load'], uses.noteRequire);
  watch(fs, ['readdirSync', 'readdir', 'opendirSync', 'opendir'], uses.noteListing);
  watch(fs.promises, ['readdir', 'opendir'], uses.noteListing);
  watch(require('node:net').Socket.prototype, ['connect'], uses.noteConnection);
  watch(require('node:worker_threads'), ['Worker'], uses.noteSpawn);
  watch(childProcess, ['spawnSync', 'execSync', 'execFileSync'], uses.noteSpawn);
  watch(childProcess.ChildProcess.prototype, ['spawn'], uses.noteSpawn);
}
