import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { allowingLine, runConfined, whyNotConfinable } from '../../../src/base/process/confine/index.ts';
import macos from '../../../src/base/process/confine/injected/macos.cjs';
import { findProcess } from '../../../src/base/process/table.ts';

function place() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'c-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const [inside, outside] = ['in', 'out'].map((name) => join(root, name));
  for (const folder of [inside, outside]) fs.mkdirSync(folder);
  const decoy = join(outside, 'decoy');
  fs.writeFileSync(decoy, 'mine');
  const run = (command, bounds = {}, job = {}) =>
    runConfined(
      { command, cwd: inside, signal: new AbortController().signal, ...job },
      { settings: undefined, write: [inside], caches: join(root, 'caches'), ...bounds },
    );
  const node = (script, ...more) => run([process.execPath, '-e', script], ...more);
  return { inside, outside, decoy, run, node };
}

async function decoyServer(...address) {
  const server = createServer((socket) => socket.end('hello'));
  onTestFinished(() => server.close());
  await once(server.listen(...address), 'listening');
  return server;
}

const ask = (target) =>
  `net.connect(${target}).on('data', (text) => console.log(String(text))).on('error', (error) => console.log(error.code))`;

test('this machine can confine', async () => {
  expect(await whyNotConfinable()).toBeUndefined();
});

test('passes input, output, variables and the exit code through', async () => {
  const job = { input: 'in', env: { NODE_OPTIONS: '--no-such-option' } };
  const run = await place().run('cat; echo " $NODE_OPTIONS"; exit 3', {}, job);
  expect(run).toMatchObject({ code: 3, tail: 'in --no-such-option\n', outOfMemory: false });
});

describe('files', () => {
  test('may be changed in the given folders and in a temporary one, which is then removed', async () => {
    const { run, inside } = place();
    const script = 'mkdir a && echo x > a/f && chmod 600 a/f && touch a/f && mv a/f "$TMPDIR" && mv "$TMPDIR/f" g';
    const { code, tail, refused } = await run(`${script} && echo >/dev/null && printf $TMPDIR`, { explain: true });
    expect({ code, refused }).toEqual({ code: 0, refused: [] });
    expect(fs.readFileSync(join(inside, 'g'), 'utf8')).toBe('x\n');
    expect(fs.existsSync(tail)).toBe(false);
  });

  test('cannot be changed elsewhere in any way, nor through a link', async () => {
    const { node, outside, decoy } = place();
    const state = () => [fs.readdirSync(outside), fs.readFileSync(decoy, 'utf8'), fs.statSync(decoy).ctimeMs];
    const before = state();
    const { tail } = await node(`
      fs.symlinkSync('../out/decoy', 'link');
      for (const file of ['../out/decoy', 'link']) for (const attempt of [
        () => fs.writeFileSync(file, 'x'), () => fs.truncateSync(file), () => fs.chmodSync(file, 0),
        () => fs.utimesSync(file, 1, 1), () => fs.chownSync(file, process.getuid(), -1),
        () => fs.fchmodSync(fs.openSync(file), 0), () => fs.futimesSync(fs.openSync(file), 1, 1),
        () => fs.chmodSync('/proc/self/fd/' + fs.openSync(file), 0), () => fs.mkdirSync('../out/new'),
        () => fs.rmSync('../out/decoy'), () => fs.renameSync('../out/decoy', 'taken'), () => fs.linkSync('../out/decoy', 'hard'),
      ]) try { attempt(); console.log(String(attempt)); } catch {}
      fs.lutimesSync('link', 1, 1);
      console.log(fs.readFileSync('link', 'utf8'));`);
    expect(tail).toBe('mine\n');
    expect(state()).toEqual(before);
  });

  test('cannot be changed through a hard link that was there before, as to a package store', async () => {
    const { run, inside, decoy } = place();
    fs.linkSync(decoy, join(inside, 'linked'));
    const { tail } = await run(
      '(echo x > linked; chmod 0 linked) 2>/dev/null; rm linked; echo a > own; ln own second; echo b > second; cat own',
    );
    expect([tail, fs.readFileSync(decoy, 'utf8'), fs.statSync(decoy).mode & 0o400]).toEqual(['b\n', 'mine', 0o400]);
  });

  test("in shared memory may be made, and the user's there are kept", async () => {
    const decoy = `/dev/shm/hive-decoy-${process.pid}`;
    fs.writeFileSync(decoy, 'mine');
    onTestFinished(() => fs.rmSync(decoy));
    const { tail } = await place().run(
      `(echo x > ${decoy}; rm ${decoy}) 2>/dev/null; echo own > ${decoy}2; cat ${decoy}2; rm ${decoy}2`,
    );
    expect([tail, fs.readFileSync(decoy, 'utf8')]).toEqual(['own\n', 'mine']);
  });

  test('cannot grow without end', async () => {
    const { tail } = await place().node(
      `try { fs.writeSync(fs.openSync('log', 'w'), 'x', 2 ** 32) } catch ({ code }) { console.log(code) }`,
    );
    expect(tail).toBe('EFBIG\n');
  });

  test('the advice names the refused folder, and following it allows the write', async () => {
    const { run, outside } = place();
    const refused = await run(`echo x > ${outside}/new`, { explain: true });
    expect(allowingLine(refused, { reach: [5432] })).toBe(`confine: {reach: [5432], write: [${outside}]}`);
    expect((await run(`echo x > ${outside}/new`, { settings: { write: [outside] } })).code).toBe(0);
  });

  test('`confine: false` confines nothing', async () => {
    const { run, decoy } = place();
    await run(`rm ${decoy}`, { settings: false });
    expect(fs.existsSync(decoy)).toBe(false);
  });
});

describe('servers', () => {
  test("a port of the user's is out of reach until it is named", async () => {
    const { node } = place();
    const { port } = (await decoyServer(0, '127.0.0.1')).address();
    const hosts = ['127.0.0.1', '0.0.0.0', '::ffff:127.0.0.1'];
    const refused = await node(hosts.map((host) => ask(`${port}, '${host}'`)).join(';'));
    expect(refused.tail).toBe('ECONNREFUSED\n'.repeat(3));
    expect(allowingLine(refused, undefined)).toBe(`confine: {reach: [${port}]}`);
    for (const bounds of [{ ports: [port] }, { settings: { reach: [port] } }])
      expect((await node(ask(`${port}, '127.0.0.1'`), bounds)).tail).toBe('hello\n');
  });

  test.each(['path', 'abstract'])("a Unix socket of the user's is out of reach until it is named: %s", async (kind) => {
    const { node, outside } = place();
    const name = `${kind === 'path' ? '' : '\0'}${outside}/socket`;
    await decoyServer(name);
    expect((await node(ask(JSON.stringify(name)))).tail).toBe('ECONNREFUSED\n');
    const settings = { reach: [name.replace('\0', '@')] };
    expect((await node(ask(JSON.stringify(name)), { settings })).tail).toBe('hello\n');
  });

  test("a datagram reaches the command's own socket, and not the user's", async () => {
    const decoy = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => decoy.close());
    await once(decoy, 'listening');
    const { tail } = await place().node(`
      const own = dgram.createSocket('udp4').on('message', (text) => own.close(() => console.log(String(text))));
      own.send('out', ${decoy.address().port}, '127.0.0.1', (error) => {
        console.log(error?.code);
        own.send('own', own.address().port, '127.0.0.1');
      });`);
    expect(tail).toBe('ECONNREFUSED\nown\n');
  });

  test("the command's own servers work, from another of its processes too", async () => {
    const { tail } = await place().node(`
      for (const address of [0, os.tmpdir() + '/socket', '\\0' + os.tmpdir()]) {
        const server = net.createServer((socket) => { socket.end('hello'); server.close(); }).listen(address, () => {
          const script = ${JSON.stringify(ask('TARGET'))}.replace('TARGET', JSON.stringify(address || server.address().port));
          child_process.spawn(process.execPath, ['-e', script], { stdio: 'inherit' }).on('exit', () => server.close());
        });
      }`);
    expect(tail).toBe('hello\n'.repeat(3));
  });
});

describe('processes', () => {
  test("it may signal its own, and not the user's", async () => {
    const decoy = spawn('sleep', ['60']);
    onTestFinished(() => decoy.kill());
    const { tail } = await place().run(`exec 2>&-; sleep 60 & kill $!; wait $!; echo $?; kill ${decoy.pid}; echo $?`);
    expect(tail).toBe('143\n1\n');
    expect(findProcess(decoy.pid)).toBeDefined();
  });

  test('nothing is left, not even an orphan without a group or an environment', async () => {
    const leave = "child_process.spawn('/bin/sleep', ['60'], { detached: true, env: {}, stdio: 'ignore' })";
    const pid = Number((await place().node(`const child = ${leave}; child.unref(); console.log(child.pid)`)).tail);
    expect(pid).toBeGreaterThan(0);
    expect(findProcess(pid)).toBeUndefined();
  });

  test('an abort ends it', async () => {
    const stop = new AbortController();
    const job = { signal: stop.signal, onOutput: () => stop.abort() };
    const { tail } = await place().run('trap "" TERM; echo $$; sleep 100', {}, job);
    expect(findProcess(Number(tail))).toBeUndefined();
  });

  test('it is killed at the cap on memory, and the caller is told', async () => {
    const grow =
      'const kept = []; setInterval(() => kept.length < 100 ? kept.push(Buffer.alloc(1e7, 1)) : process.exit(), 10)';
    const run = await place().node(grow, { settings: { memory: '100MB' } });
    expect(run).toMatchObject({ code: 137, outOfMemory: true });
    expect(allowingLine(run, undefined)).toMatch(/^confine: \{memory: \d+MB\}$/);
  });
});

describe('macOS, played by canned output', () => {
  test('closes the ports that are taken, but for those that are named', () => {
    const taken = macos.portsInUse(`Proto Recv-Q Send-Q  Local Address    Foreign Address  (state)
tcp4       0      0  127.0.0.1.5432   *.*              LISTEN
tcp46      0      0  *.8080           *.*              LISTEN
tcp4       0      0  10.0.0.2.50000   10.0.0.9.443     ESTABLISHED
udp4       0      0  *.8125           *.*`);
    const profile = macos.profileOf({ write: ['/a "b"'], sockets: [], ports: [8080], network: false }, taken);
    expect(profile.match(/localhost:\d+/g)).toEqual(['localhost:5432', 'localhost:8125']);
    expect(profile).toContain('(allow file-write* (subpath "/a \\"b\\""))');
  });

  test("sums the memory of the command's group and descendants", () => {
    expect(macos.familyBytes(' 5 1 5 900\n 7 5 7 1\n 8 7 8 2\n 9 1 7 4\n', 7)).toBe(7 * 1024);
  });
});
