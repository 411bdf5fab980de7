import { styleText } from 'node:util';
import { plain } from '../../base/text/plain.ts';

export interface GlobalOptions {
  C?: string;
  json?: boolean;
}

type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow' | 'cyan';

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const hasColour = stream.isTTY && !process.env.NO_COLOR && stream.hasColors();
  return hasColour ? styleText(style, text, { validateStream: false }) : text;
}

/** A copy whose texts cannot steer the terminal. */
export function withoutControls<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) => (typeof value === 'string' ? plain(value) : value));
}

/** Prints a command's one result, as JSON or rendered. */
export function present<Data>({ json }: GlobalOptions, data: Data, render: (data: Data) => string): void {
  const text = json ? JSON.stringify(data, null, process.stdout.isTTY ? 2 : 0) : render(withoutControls(data));
  if (text) process.stdout.write(`${text}\n`);
}

/** Progress and warnings, which never go to stdout. */
export function tell(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function isInteractive({ json }: GlobalOptions): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && !json;
}

export function table(rows: string[][]): string {
  const widthOf = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, plain(row[column] ?? '').length), 0);
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - plain(cell).length);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter((part) => typeof part === 'string').join('\n');
}
