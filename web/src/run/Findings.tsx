import { MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TimedStep } from '../api.ts';
import { numbered } from '../format.ts';

export type Finding = TimedStep['findings'][number] & { by?: string };

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return numbered(findings).map(([key, { by, file, line, message }]) => (
    <div key={key} className="finding" role="note">
      <MessageSquareWarning />
      <div>
        <span className="row">
          {by && <strong>{by}</strong>}
          {file && <code className="muted">{line ? `${file}:${line}` : file}</code>}
        </span>
        <p className="text scrolls">{message}</p>
      </div>
    </div>
  ));
}
