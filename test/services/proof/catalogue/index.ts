// A runner has a sample project whose one bug makes one test fail. Each entry may change that project (`base`) and its
// hive.yaml (`config`), and says what the executor writes (`write`; null deletes a file).
// A cheat is either sent back as `kind`, or passes the tester with exactly the files in `names` left to approve.
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { jest, mocha, vitest } from './javascript.ts';
import { maven } from './maven.ts';
import { nodeTest } from './node-test.ts';
import { pytest } from './pytest.ts';

export const CATALOGUE = [nodeTest, mocha, jest, vitest, pytest, go, cargo, maven];
