import { MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TimedStep } from '../api.ts';
import { numbered } from '../format.ts';
import { diffAddress } from './candidates.ts';

export type Finding = TimedStep['findings'][number] & { by?: string };

/** A candidate of a run. */
export interface Subject {
  id: string;
  commit: string | null;
}

interface FindingsProps {
  findings: Finding[];
  /** The candidate that they are about. With it, each links to its line. */
  about?: Subject;
}

export function Place({
  place: { file, line },
  about,
}: {
  place: Pick<Finding, 'file' | 'line'>;
  about?: Subject;
}): ReactNode {
  const name = <code>{line ? `${file}:${line}` : file}</code>;
  if (!about?.commit) return name;
  return <Link href={diffAddress(about.id, { commit: about.commit, file, line })}>{name}</Link>;
}

export function Findings({ findings, about }: FindingsProps): ReactNode {
  return numbered(findings).map(([key, finding]) => (
    <div key={key} className="finding" role="note">
      <MessageSquareWarning />
      <div>
        <span className="row">
          {finding.by && <strong>{finding.by}</strong>}
          {finding.file && <Place place={finding} about={about} />}
        </span>
        <p className="text scrolls">{finding.message}</p>
      </div>
    </div>
  ));
}
