// Makes `cargo test` run every target and print a line for each test.
'use strict';
const { settings } = require('./support.cjs');
const { record, wrap } = require('./wrapper.cjs');

wrap((program, args, at) => {
  const rest = args.slice(at + 1).filter((word) => word !== '--no-fail-fast');
  const words = [...args.slice(0, at + 1), ...(settings.stopAtFailure ? [] : ['--no-fail-fast']), ...rest].filter(
    (word) => !/^(-q|--quiet)$/.test(word),
  );
  process.env.CARGO_TERM_QUIET = 'false';
  // Cargo names each target on stderr and its tests on stdout. Only one pipe keeps their order.
  record('cargo', ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sh', program, ...words], (line) => {
    process.stdout.write(`${line}\n`);
    return line.startsWith('test result: FAILED');
  });
});
