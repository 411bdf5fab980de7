// Confines a command with the sandbox of macOS.
'use strict';
const { execFileSync, spawn } = require('node:child_process');
const { signals } = require('node:os').constants;
const { MEASURE_EVERY_MS, memoryWatch } = require('./memory.cjs');

/**
 * The sandbox cannot tell whose a port is, so those that are taken before the command starts are closed to it.
 * @param {string} listing The output of `netstat -an`.
 */
function portsInUse(listing) {
  const rows = listing.matchAll(/^(?:tcp|udp)\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\*\.\*/gm);
  return [...new Set([...rows].map(([, port]) => Number(port)))];
}

/**
 * The last rule that matches decides.
 * @param {import('../protocol.ts').Rules} rules
 * @param {number[]} taken
 */
function profileOf({ write, sockets, ports, network }, taken) {
  /** @param {string} path */
  const under = (path) => `(subpath ${JSON.stringify(path)})`;
  const reachable = [...write, ...sockets, ...(network ? ['/private/var/run/mDNSResponder'] : [])];
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write* network-outbound signal appleevent-send lsopen)',
    '(allow signal (target same-sandbox))',
    '(allow file-write* (regex #"^/dev/(null|zero|u?random|tty.*|ptmx|dtracehelper|fd/[0-9]+)$"))',
    ...write.map((path) => `(allow file-write* ${under(path)})`),
    ...reachable.map((path) => `(allow network-outbound (remote unix-socket ${under(path)}))`),
    `(allow network-outbound (remote ip "${network ? '*' : 'localhost'}:*"))`,
    ...taken
      .filter((port) => !ports.includes(port))
      .map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ].join('\n');
}

/**
 * The memory of a process's group and descendants.
 * @param {string} listing Rows of a pid, a parent, a group and kilobytes.
 * @param {number} leader
 */
function familyBytes(listing, leader) {
  const rows = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(rows.filter(([, , group]) => group === leader));
  for (const [pid] of family) for (const row of rows) if (row[1] === pid) family.add(row);
  return 1024 * [...family].reduce((sum, [, , , kilobytes = 0]) => sum + kilobytes, 0);
}

/** @type {import('./memory.cjs').Supervise} */
function supervise(rules, command, env, tell) {
  /** @type {(program: string, ...args: string[]) => string} */
  const outputOf = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const profile = profileOf(rules, portsInUse(outputOf('/usr/sbin/netstat', '-an')));
  const child = spawn('/usr/bin/sandbox-exec', ['-p', profile, ...command], { env, stdio: 'inherit', detached: true });
  const { pid } = child;
  if (pid === undefined) throw new Error('Cannot start /usr/bin/sandbox-exec.');
  child.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? signals[signal] : 0)));
  const isOverCap = memoryWatch(rules.memoryBytes, tell);
  // Starting `ps` costs more than reading /proc does on Linux.
  setInterval(() => {
    const listing = outputOf('/bin/ps', '-A', '-o', 'pid=,ppid=,pgid=,rss=');
    if (isOverCap(familyBytes(listing, pid))) process.kill(-pid, 'SIGKILL');
  }, 4 * MEASURE_EVERY_MS);
}

module.exports = { familyBytes, portsInUse, profileOf, supervise };
