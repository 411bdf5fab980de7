import { join } from 'node:path';
import { filesMatching } from '../../source/folder.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { readJunitFolder } from '../reports/read-folder.ts';
import type { Runner } from '../runner.ts';

/** Composer's copy starts through `env php`, and a system's copy does not. */
const phpunit: Runner = {
  name: 'phpunit',
  attach({ watchFolder, records, location }) {
    const testWrapper = join(watchFolder, 'php/injected/runners/phpunit.cjs');
    return {
      shims: [
        { program: 'php', testWrapper, testWord: 'phpunit ' },
        { program: 'phpunit', testWrapper, testWord: '' },
      ],
      read: () => readJunitFolder(records, location),
    };
  },
};

export const php: Ecosystem = {
  name: 'php',
  sources: ['.php'],
  manifests: ['composer.json'],
  lockfiles: ['composer.lock'],
  testSettings: ['phpunit{,.dist}.xml{,.dist}'],
  async checkOf(folder) {
    if (filesMatching(folder, /^phpunit(\.dist)?\.xml(\.dist)?$/).length === 0) return undefined;
    return (await folder.read('composer.json')).includes('"phpunit/phpunit"') ? 'vendor/bin/phpunit' : 'phpunit';
  },
  setupOf: async (folder) =>
    (await php.checkOf(folder, true)) && folder.files.has('composer.json')
      ? 'composer install --no-interaction'
      : undefined,
  runners: [phpunit],
};
