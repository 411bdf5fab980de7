import type { ReactNode } from 'react';

export interface Datum {
  name: string;
  value: number;
  label: string;
  detail?: string;
}

/** `full` is the value that fills the track; by default the largest. */
export function Bars({
  data,
  tone,
  full,
  empty,
}: {
  data: Datum[];
  tone: string;
  full?: number;
  empty: string;
}): ReactNode {
  const most = full ?? (Math.max(...data.map(({ value }) => value)) || 1);
  if (data.length === 0) return <p className="muted hint">{empty}</p>;
  return (
    <ul className="bars">
      {data.map(({ name, value, label, detail }) => (
        <li key={name}>
          <span>
            {name} {detail && <small className="muted">({detail})</small>}
          </span>
          <span className="track">
            {value > 0 && <i className={tone} style={{ width: `${(value / most) * 100}%` }} />}
          </span>
          <span className="muted">{label}</span>
        </li>
      ))}
    </ul>
  );
}

export function Columns({ data }: { data: Datum[] }): ReactNode {
  const peak = data.reduce((one, other) => (other.value > one.value ? other : one));
  return (
    <figure className="columns">
      <span className="muted">{peak.value > 0 && peak.label}</span>
      <ul>
        {data.map(({ name, value, label }) => (
          <li key={name} title={`${name}: ${label}`} aria-label={`${name}: ${label}`}>
            <i style={{ height: `${(value / (peak.value || 1)) * 100}%` }} />
          </li>
        ))}
      </ul>
      <figcaption className="row spread muted">
        <span>{data[0]?.name}</span>
        <span>{data.at(-1)?.name}</span>
      </figcaption>
    </figure>
  );
}
