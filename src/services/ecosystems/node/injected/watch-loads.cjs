// Preloaded into every Node process and thread of a check. It notes each source file read from the user's checkout.
// Reads are watched because they are all that the loaders of CommonJS, ES modules, jest and Vite have in common.
'use strict';
const fs = require('node:fs');
const { sep } = require('node:path');
const { fileURLToPath } = require('node:url');

const { HIVE_LOADS_FILE: loadsFile, HIVE_LOADS_ROOT: root } = process.env;
const { appendFileSync, existsSync } = fs;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|coffee)$/;
/** Dependencies and tools that are kept in the user's checkout are not the project's code. */
const NOT_PROJECT_CODE = /[\\/](node_modules|site-packages|\.[^\\/]+)[\\/]/;

/** @param {unknown} file */
function note(file) {
  const path = file instanceof URL && file.protocol === 'file:' ? fileURLToPath(file) : file;
  if (typeof path !== 'string' || !loadsFile || !root || !path.startsWith(root + sep)) return;
  const isProjectCode = SOURCE.test(path) && !NOT_PROJECT_CODE.test(path.slice(root.length));
  if (isProjectCode && existsSync(path) && existsSync(loadsFile)) appendFileSync(loadsFile, `${path}\n`);
}

/**
 * @param {any} owner
 * @param {string} name
 */
function watch(owner, name) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      note(args[0]);
      return Reflect.apply(target, self, args);
    },
  });
}

watch(fs, 'readFileSync');
watch(fs, 'openSync');
watch(fs.promises, 'readFile');
