import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { startGitLab } from '../../../orchestration/forges/loopback/gitlab.ts';
import { projectOnForge } from '../../../orchestration/forges/project-on-forge.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { freePort } from '../../support/port.ts';

const installed = (name) => which.sync(name, { path: `${hostEnvironment.PATH}:/usr/sbin` });

/** An OpenSSH server on loopback that serves the repositories in `folder`. Returns the ssh command that reaches it. */
async function startSshd(home, folder) {
  const port = await freePort();
  const file = (name, text) => {
    writeFileSync(join(home, name), text);
    return join(home, name);
  };
  const [host, user] = ['host', 'user'].map((name) => join(home, name));
  for (const key of [host, user]) execaSync(installed('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  // As root, sshd needs this folder, which its service would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${host}`,
    `AuthorizedKeysFile ${user}.pub`,
    'AuthenticationMethods publickey',
    'StrictModes no',
    'PermitUserRC no',
    'PidFile none',
    `SetEnv HOME=${home}`,
    `ForceCommand cd ${folder} && git shell -c "$SSH_ORIGINAL_COMMAND"`,
  ];
  const server = execa(installed('sshd'), ['-D', '-e', '-f', file('sshd_config', settings.join('\n'))], {
    reject: false,
  });
  onTestFinished(() => void server.kill());
  expect(`${await once(server.stderr, 'data')}`).toContain('listening');
  const knownHosts = file('known_hosts', `[127.0.0.1]:${port} ${readFileSync(`${host}.pub`)}`);
  const client = [
    'HostName 127.0.0.1',
    `Port ${port}`,
    `IdentityFile ${user}`,
    'IdentitiesOnly yes',
    'BatchMode yes',
    `UserKnownHostsFile ${knownHosts}`,
  ];
  return `${installed('ssh')} -F ${file('ssh_config', client.join('\n'))}`;
}

test('with an ssh remote that is a fork of a nested project, the branch and the receipts go over ssh', async () => {
  const server = await startGitLab();
  onTestFinished(() => void server.stop());
  const { project, forge, moveToFork, remoteRef, tip } = await projectOnForge(server, {
    config: { forge: { url: server.site } },
  });
  await moveToFork();
  await forge.openIssue('writer', 'Mend clamp');
  project.env.GIT_SSH_COMMAND = await startSshd(project.outside, server.folder);
  project.git(
    'remote',
    'set-url',
    'origin',
    project.git('remote', 'get-url', 'origin').replace(`${server.site}/`, 'forge.test:'),
  );
  await server.injectFaults([{ on: '\\.git/', status: 500, data: {} }]);

  const run = await project.run('--pr', '--issue', '1');
  expect(run).toMatchObject({
    code: 0,
    pullRequest: { url: expect.stringContaining('group/team/repo-1/-/merge_requests/1') },
  });
  const receipt = `refs/hive/receipts/runs/${run.id}`;
  expect([tip('hive/upstream-1'), remoteRef(receipt)]).toEqual([run.commit, project.git('rev-parse', receipt)]);
  expect(await server.injectFaults([])).toBe(1);
});
