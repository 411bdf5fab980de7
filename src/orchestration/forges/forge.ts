// What Hive needs of a forge, in Hive's terms. GitLab's merge requests are pull requests here.

export interface Repository {
  id: number;
  /** Such as "owner/name" or "group/subgroup/name". */
  path: string;
  defaultBranch: string;
  hasIssues: boolean;
  /** The path of the repository that this one was forked from. */
  parent?: string;
}

export interface User {
  id: number;
  name: string;
  isBot: boolean;
}

/** The author is null for a deleted account. */
export interface Authored {
  author: User | null;
  body: string;
}

export interface Issue extends Authored {
  number: number;
  title: string;
  url: string;
  isOpen: boolean;
  labels: string[];
  /** GitHub and Gitea number pull requests as issues. */
  isPull?: boolean;
  isConfidential?: boolean;
}

export interface Comment extends Authored {
  /** A later comment has a higher id. */
  id: number;
}

export interface Pull {
  number: number;
  title: string;
  body: string;
  url: string;
  state: 'open' | 'closed' | 'merged';
  draft: boolean;
  branch: string;
}

/** A review, a comment on a line, or an ordinary comment on a pull request. */
export interface Remark extends Authored {
  /** Hive stores these ids, so their form must not change. */
  id: string;
  place?: string;
}

export interface PullText {
  title: string;
  body: string;
  draft: boolean;
}

/** The branch that a pull request comes from. */
export interface PullSource {
  branch: string;
  fork?: Repository;
}

export interface FailedJob {
  name: string;
  /** What the job says of itself, and its address. */
  details: string[];
  /** Downloads the log of the step that failed. */
  log?(): Promise<string>;
}

/** A request that can fail, or be forbidden to the token, while the others work. */
export interface Query<Item> {
  /** What it reads, as in "Hive cannot read …". */
  subject: string;
  read(): Promise<Item[]>;
}

/** Something that the token should be allowed to do. */
export interface Right {
  /** As the forge's settings call it. */
  name: string;
  /** Completes "Hive cannot …". */
  purpose: string;
  isOptional?: boolean;
  /** Asks the forge, and changes nothing there. */
  isGranted(): Promise<boolean>;
}

/** One repository on a forge. A failed request throws a `ForgeError`. */
export interface Forge {
  repository(): Promise<Repository>;
  rights(): Right[];
  canWrite(user: User): Promise<boolean>;

  issue(number: number): Promise<Issue>;
  /** The open issues with the label, or all issues without one; the oldest first. */
  issues(label?: string): Promise<Issue[]>;
  /** Who last put the label on the issue, and who has changed its title or text since. Empty if nobody put it there. */
  labellerAndEditors(issue: Issue, label: string): Promise<(User | null)[]>;
  openIssue(title: string, body: string): Promise<Issue>;
  closeIssue(number: number): Promise<void>;
  /** The oldest first. */
  comments(issue: number): Promise<Comment[]>;
  comment(issue: number, body: string): Promise<void>;

  pull(number: number): Promise<Pull>;
  /** The open pull request from that branch. Another repository's branch of the same name does not count. */
  findPull(source: PullSource): Promise<Pull | undefined>;
  openPull(source: PullSource, base: string, text: PullText): Promise<Pull>;
  editPull(pull: Pull, text: PullText): Promise<void>;
  /** Leaves out reviews that approve, are dismissed or are not yet submitted, and resolved threads on GitLab. */
  remarks(pull: number): Query<Remark>[];
  failedJobs(pull: number, commit: string): Query<FailedJob>[];
}

/** Forges ignore letter case in labels, user names and paths. */
export function isSameName(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

export function hasLabel({ labels }: Issue, label: string): boolean {
  return labels.some((name) => isSameName(name, label));
}
