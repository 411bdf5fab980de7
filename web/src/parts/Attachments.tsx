import { get, update } from 'idb-keyval';
import { Paperclip, X } from 'lucide-react';
import { type ClipboardEvent, type ReactNode, useEffect, useState } from 'react';
import { numbered } from '../format.ts';

/** The server's limit. It hangs up on a larger request, which a browser reports as no answer at all. */
const MAX_BYTES = 20_000_000;

function encode(file: File): Promise<{ name: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).replace(/^.*,/, '') });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read any more. Attach it again.`));
    reader.readAsDataURL(file);
  });
}

export interface Attachments {
  /** The button, and the files chosen so far. */
  picker: ReactNode;
  /** For a text field, into which a screenshot can then be pasted. */
  onPaste(event: ClipboardEvent): void;
  /** Forgets the files once `send` has taken them. */
  sendWith<Result>(send: (attachments: Awaited<ReturnType<typeof encode>>[]) => Promise<Result>): Promise<Result>;
}

export function useAttachments(form: string): Attachments {
  // Files outlast Escape and a reload as typed text does, and like it they belong to one tab.
  const name = `attachments ${form}`;
  const [files, show] = useState<File[]>([]);
  useEffect(() => {
    const key = sessionStorage.getItem(name);
    if (key) void get<File[]>(key).then((kept = []) => show((added) => [...kept, ...added]));
  }, [name]);
  // The list changes only once it is stored, so that a reload loses nothing that was shown.
  function keep(change: (kept?: File[]) => File[]): void {
    const key = sessionStorage.getItem(name) ?? `${name} ${Date.now()}`;
    sessionStorage.setItem(name, key);
    void update(key, change).finally(() => show(change));
  }
  const append = (added: File[]): void => keep((kept = []) => [...kept, ...added]);
  const remove = (index: number): void => keep((kept = []) => kept.toSpliced(index, 1));
  function add(input: HTMLInputElement): void {
    append([...(input.files ?? [])]);
    input.value = '';
  }
  const picker = (
    <div className="row">
      <label className="button attach">
        <Paperclip /> Attach files
        <input type="file" multiple onChange={({ target }) => add(target)} />
      </label>
      {files.length === 0 && <span className="muted">or paste a picture into the text</span>}
      {numbered(files).map(([index, { name }]) => (
        <button key={index} type="button" aria-label={`Remove ${name}`} onClick={() => remove(index)}>
          <span className="cut">{name}</span> <X />
        </button>
      ))}
    </div>
  );
  return {
    picker,
    onPaste: ({ clipboardData }) => append([...clipboardData.files]),
    async sendWith(send) {
      if (files.reduce((total, { size }) => total + size, 0) > MAX_BYTES) {
        throw new Error(`The files together may have ${MAX_BYTES / 1e6} MB. Remove some.`);
      }
      const result = await send(await Promise.all(files.map(encode)));
      keep(() => []);
      return result;
    },
  };
}
