import type { RejectionKind, SetbackCode } from './outcome.ts';
import type { Values, Work } from './schemas/facts.ts';
import type { Finding } from './schemas/finding.ts';

export interface Rejection {
  phase: string;
  kind: RejectionKind;
  message: string;
  code?: SetbackCode;
  findings: Finding[];
}

type Established = Values['plan'] &
  Values['examine'] &
  Values['test'] &
  Values['review'] &
  Values['land'] &
  Values['pm'] &
  Values['scout'] &
  Values['architect'] &
  Values['reflect'];

/** What the phases of a run have established so far. */
export interface Facts extends Partial<Established> {
  work: Work;
  /** Oldest first. */
  rejections: Rejection[];
}
