import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { HIVE } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';
import { GREEN, TESTS } from '../../../support/samples.ts';
import { startApi } from './api.ts';

const jobs = parse(readFileSync(join(import.meta.dirname, '../../../../ci/gitlab.yml'), 'utf8'));

test("GitLab's job reports a skipped test, and passes once someone other than the author has run the manual job", async () => {
  const project = new Project({ files: GREEN });
  project.write({ 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") });
  project.commit('Skip');
  // The installation has a test of its own, so npm only puts the built Hive on the PATH here.
  rmSync(join(project.env.PATH, 'npm'));
  project.write({ '../bin/npm': '#!/bin/sh\nln -sf "$4" "$PATH/hive"\n' });
  const author = { author: { username: 'author' } };
  const env = {
    ...project.env,
    HIVE_PACKAGE: HIVE,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: project.base,
    CI_MERGE_REQUEST_PROJECT_ID: '3',
    CI_MERGE_REQUEST_IID: '7',
    CI_JOB_TOKEN: 'made-up',
    CI_API_V4_URL: await startApi(({ pathname }, headers) =>
      pathname === '/projects/3/merge_requests/7' && headers['job-token'] === 'made-up' ? author : undefined,
    ),
  };
  const run = ({ script }, more) =>
    execa('sh', ['-ec', script.join('\n')], {
      cwd: project.root,
      env: { ...env, ...more },
      extendEnv: false,
      reject: false,
    });

  async function pipeline(approver?, more = {}) {
    const approval = jobs['hive-approve'];
    if (approver) await run(approval, { GITLAB_USER_LOGIN: approver });
    const passedOn = approver ? [project.read(approval.artifacts.reports.dotenv).trim().split('=')] : [];
    const { exitCode } = await run(jobs.hive, { ...Object.fromEntries(passedOn), ...more });
    const { testcase } = new XMLParser().parse(project.read(jobs.hive.artifacts.reports.junit), true).testsuites
      .testsuite;
    return [
      exitCode,
      [testcase]
        .flat()
        .flatMap(({ failure }) => failure ?? [])
        .join('\n'),
    ];
  }
  expect(await pipeline()).toEqual([1, expect.stringMatching(/hive-approve.*"lowers high values" is now skipped/s)]);
  expect(await pipeline('author')).toEqual([1, expect.stringContaining('is the author')]);
  expect(await pipeline('other', { CI_JOB_TOKEN: 'refused' })).toEqual([
    1,
    expect.stringContaining('could not be read'),
  ]);
  expect(await pipeline('other')).toEqual([0, '']);
  expect(await pipeline('author', { HIVE_OPTIONS: '--self-approval' })).toEqual([0, '']);
});
