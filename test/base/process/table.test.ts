// macOS is played by canned output of its `ps`.
import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { environmentHolds, listProcesses } from '../../../src/base/process/table.ts';

vi.mock('node:child_process', async (original) => ({ ...(await original()), spawnSync: vi.fn() }));

const LISTING = `    1     0     1 Ss   Mon Jan  5 08:00:00 2026     /sbin/launchd
  501     1   501 S+   Sat Jan 10 12:30:05 2026     sleep 600 WHEN=10:00 2020 MARKS=<7@1#2>
  502   501   501 Z    Sat Jan 10 12:30:06 2026     <defunct>
`;

test('on macOS one ps lists all processes with their environments', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  spawnSync.mockReturnValue({ stdout: LISTING });
  const entries = [...listProcesses()];
  expect(entries[1]).toMatchObject({ pid: 501, parent: 1, group: 501, started: Date.UTC(2026, 0, 10, 12, 30, 5) });
  expect(await Promise.all(entries.map((entry) => environmentHolds(entry, '<7@1#2>')))).toEqual([false, true]);
  expect(spawnSync).toHaveBeenCalledOnce();
});
