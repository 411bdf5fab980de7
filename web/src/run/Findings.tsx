import { MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TimedStep } from '../api.ts';
import { numbered } from '../format.ts';
import { diffAddress } from './candidates.ts';

export type Finding = TimedStep['findings'][number] & { by?: string };

interface FindingsProps {
  findings: Finding[];
  /** The candidate that they are about. With it, each links to its line. */
  about?: { id: string; commit: string | null };
}

function Place({ finding: { file, line }, about }: { finding: Finding } & Pick<FindingsProps, 'about'>): ReactNode {
  const place = <code>{line ? `${file}:${line}` : file}</code>;
  if (!about?.commit) return place;
  return <Link href={diffAddress(about.id, { commit: about.commit, file, line })}>{place}</Link>;
}

export function Findings({ findings, about }: FindingsProps): ReactNode {
  return numbered(findings).map(([key, finding]) => (
    <div key={key} className="finding" role="note">
      <MessageSquareWarning />
      <div>
        <span className="row">
          {finding.by && <strong>{finding.by}</strong>}
          {finding.file && <Place finding={finding} about={about} />}
        </span>
        <p className="text scrolls">{finding.message}</p>
      </div>
    </div>
  ));
}
