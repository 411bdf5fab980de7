import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Folder, filesMatching } from '../../source/folder.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { foldersOf } from '../folders.ts';
import { readFolder } from '../reports/read-folder.ts';
import { readRecords } from '../reports/records.ts';
import type { Runner } from '../runner.ts';

/** minitest and RSpec. RUBYOPT cannot hold a path with a blank, so the file is found through RUBYLIB. */
const rubyRunners: Runner = {
  name: 'ruby',
  attach: ({ watchFolder, records, location, env }) => ({
    prepend:
      filesMatching({ files: location.files }, /\.rb$/).length > 0
        ? {
            RUBYOPT: '-rhive_watch ',
            RUBYLIB: join(watchFolder, 'ruby/injected/runners') + (env.RUBYLIB ? delimiter : ''),
          }
        : undefined,
    async read() {
      const { inventories } = await readFolder(records, (text) => readRecords(text, location));
      return { inventories, failuresSetExitCode: inventories.length > 0 };
    },
  }),
};

/** minitest has specs too. */
async function isMinitest(folder: Folder, spec: string): Promise<boolean> {
  const text = (await folder.read(spec)) + (await folder.read('spec/spec_helper.rb'));
  return /require\W+minitest\//.test(text) && !text.includes('RSpec');
}

async function checkOf(folder: Folder): Promise<string | undefined> {
  const bundled = folder.files.has('Gemfile') ? 'bundle exec ' : '';
  const [spec] = filesMatching(folder, /^spec\/.*_spec\.rb$/);
  if (spec && !(await isMinitest(folder, spec))) return `${bundled}rspec`;
  if (!spec && filesMatching(folder, /^test\/.*\.rb$/).length === 0) return undefined;
  if (folder.files.has('bin/rails')) return 'bin/rails test';
  if (!folder.files.has('Rakefile')) return undefined;
  // Without a task of that name, `rake test` finds the folder and does nothing.
  const hasTestTask = /TestTask(?!\.\w+\W+spec)|task\W+test\b/.test(await folder.read('Rakefile'));
  return `${bundled}rake${hasTestTask ? ' test' : ''}`;
}

export const ruby: Ecosystem = {
  name: 'ruby',
  sources: ['.rb'],
  manifests: ['Gemfile', '*.gemspec'],
  lockfiles: ['Gemfile*'],
  testSettings: ['.rspec', 'Rakefile', '.rubocop.yml'],
  checkOf,
  setupOf: async (folder) =>
    folder.files.has('Gemfile') && (await checkOf(folder)) ? '(bundle check || bundle install)' : undefined,
  runners: [rubyRunners],
  // New gems go to the checkout's own folder. The empty entry at the end stands for Ruby's usual ones.
  variablesOf: (checkout): Record<string, string> =>
    existsSync(join(checkout, 'Gemfile'))
      ? {
          GEM_HOME: join(foldersOf(checkout).installs, 'gems'),
          GEM_PATH: [...[process.env.GEM_HOME, process.env.GEM_PATH].filter(Boolean), ''].join(delimiter) || delimiter,
        }
      : {},
};
