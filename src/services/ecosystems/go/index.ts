import { filesMatching } from '../../source/folder.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { language } from './language.ts';
import { goTest } from './runner.ts';

export const go: Ecosystem = {
  name: 'go',
  sources: ['.go'],
  manifests: ['go.mod'],
  lockfiles: ['go.sum'],
  testSettings: ['.golangci.*', 'go.work'],
  checkOf(folder, isRoot) {
    const hasTests = isRoot || filesMatching(folder, /_test\.go$/).length > 0;
    return folder.files.has('go.mod') && hasTests ? 'go test ./...' : undefined;
  },
  runners: [goTest],
  language,
};
