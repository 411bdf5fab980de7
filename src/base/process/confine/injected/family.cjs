// The command's processes. The launcher adopts orphans, so they are exactly its descendants.
'use strict';
const { readdirSync, readFileSync, readlinkSync } = require('node:fs');

/**
 * Empty if the process has ended.
 * @param {number} pid
 * @param {string} file
 */
function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** @param {number} pid */
function statOf(pid) {
  const stat = readProc(pid, 'stat');
  const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat ? { parent: Number(parent), group: Number(group) } : undefined;
}

/**
 * Undefined if there is no such process.
 * @param {number} pid
 * @returns {boolean | undefined}
 */
function isMember(pid) {
  for (;;) {
    const parent = statOf(pid)?.parent;
    if (parent === undefined) return undefined;
    if (parent === process.pid || parent === 0) return parent !== 0;
    const answer = isMember(parent);
    // A parent that has just ended has handed its child on. One that /proc hides is another user's.
    if (answer !== undefined || statOf(pid)?.parent === parent) return answer ?? false;
  }
}

/** @type {Map<number, boolean | undefined>} */
let known = new Map();

function members() {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  known = new Map(pids.map((pid) => [pid, known.get(pid) ?? isMember(pid)]));
  return pids.filter((pid) => known.get(pid));
}

/** @param {number} group */
function isOwnGroup(group) {
  return members().some((pid) => statOf(pid)?.group === group);
}

/**
 * @param {string} file
 * @param {RegExp} lines Captures a number of kilobytes.
 */
function sumBytes(file, lines) {
  const found = members().flatMap((pid) => [...readProc(pid, file).matchAll(lines)]);
  return 1024 * found.reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0);
}

/**
 * Counts memory in use, not address space, of which V8, Go and the JVM reserve far more.
 * @param {number} cap
 */
function memoryBytes(cap) {
  const rough = sumBytes('status', /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm);
  // That counts a page once for each process that shares it. The exact figure takes longer.
  return rough > cap ? sumBytes('smaps_rollup', /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)/gm) || rough : rough;
}

/** @param {string} link */
function targetOf(link) {
  try {
    return readlinkSync(link);
  } catch {
    return undefined;
  }
}

/** For each open file of the family, such as `socket:[123]`, a link in /proc that leads to it. */
function openFiles() {
  const links = members().flatMap((pid) => {
    try {
      return readdirSync(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`);
    } catch {
      return [];
    }
  });
  return new Map(links.map((link) => [targetOf(link), link]));
}

module.exports = { isMember, isOwnGroup, members, memoryBytes, openFiles, targetOf };
