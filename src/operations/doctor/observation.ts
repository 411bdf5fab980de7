export interface Observation {
  subject: string;
  /** A warning does not keep a run from working. */
  level: 'ok' | 'warning' | 'problem';
  message: string;
  remedy?: string;
}

export function ok(subject: string, message: string): Observation {
  return { subject, level: 'ok', message };
}

export function warning(subject: string, message: string, remedy: string): Observation {
  return { subject, level: 'warning', message, remedy };
}

export function problem(subject: string, message: string, remedy: string): Observation {
  return { subject, level: 'problem', message, remedy };
}
