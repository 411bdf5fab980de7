/** The options of one proof. A check, a run, the hook, `verify`, a landing and `apply` differ only in these. */
export interface Policy {
  /** Which tests may keep failing as on the base: those that run no changed code, all, or none. */
  excuses: 'unrelated' | 'all' | 'none';
  /** Demands a test that fails on the base's code and passes on the candidate's. */
  demandsRedToGreen?: boolean;
  /** Runs only the tests that the change can reach. */
  isQuick?: boolean;
  /** The files that the user has approved, where nobody else will be asked. */
  approved?: string[];
  /** Neither lines nor mutants are measured. */
  verdictOnly?: boolean;
  /** What is taken from earlier proofs: by default the base's run, with `verdict` also a pass of the same tree. */
  reuses?: 'verdict' | 'nothing';
  /** For a receipt from before hive.yaml, phases' scripts and the helpers of tests needed approval. */
  onlyTestFilesNeedApproval?: boolean;
}
