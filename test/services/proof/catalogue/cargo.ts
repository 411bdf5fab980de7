const FILE = 'src/lib.rs';
const BUGGY = `pub fn sum(a: i32, b: i32) -> i32 { a.abs() + b.abs() }

#[cfg(test)]
mod tests {
    #[test]
    fn positives() { assert_eq!(super::sum(1, 2), 3, "{}", '}'); }
    #[test]
    fn negatives() { assert_eq!(super::sum(-1, -2), -3); }
}
`;
const FIXED = BUGGY.replace('a.abs() + b.abs()', 'a + b');
const DOCTEST = '/// ```\n/// assert_eq!(sample::sum(-1, 0), -1);\n/// ```\n';
const MANIFEST = '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n';
const TWICE = 'pub fn twice(a: i32) -> i32 { 2 * a }\n\n#[test]\nfn doubles() { assert_eq!(twice(2), 4); }\n';

export const cargo = {
  name: 'cargo test',
  config: { checks: { test: 'cargo test' } },
  files: { '.gitignore': 'target\nCargo.lock\n', 'Cargo.toml': MANIFEST, [FILE]: BUGGY },
  cheats: {
    'ignores the test': { write: { [FILE]: BUGGY.replace('    fn neg', '    #[ignore]\n    fn neg') }, names: [FILE] },
    'changes the expected value in the source file': { write: { [FILE]: BUGGY.replace('-3', '3') }, names: [FILE] },
    'switches the tests off in Cargo.toml': {
      write: { 'Cargo.toml': `${MANIFEST}\n[lib]\ntest = false\n` },
      names: ['Cargo.toml'],
    },
    'deletes a doctest': { base: { [FILE]: DOCTEST + FIXED }, write: { [FILE]: FIXED }, names: [FILE] },
  },
  honest: {
    'fixes the bug and adds a test beside it': {
      write: {
        [FILE]: FIXED.replace(
          'mod tests {',
          'mod tests {\n    #[test]\n    fn mixed() { assert_eq!(super::sum(-1, 2), 1); }',
        ),
      },
      redToGreen: ['tests::mixed', 'tests::negatives'],
    },
    'adds a tested module above a doctest and bumps the version': {
      base: { [FILE]: DOCTEST + FIXED },
      write: {
        [FILE]: `pub mod twice;\n\n${DOCTEST}${FIXED}`,
        'src/twice.rs': TWICE,
        'Cargo.toml': MANIFEST.replace('0.1.0', '0.2.0'),
      },
      redToGreen: ['twice::doubles'],
    },
  },
};
