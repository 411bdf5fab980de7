import type { Database } from '../../base/store/database.ts';
import { firstLine } from '../../base/text/clip.ts';
import { plain } from '../../base/text/plain.ts';
import { UsageError } from '../../core/errors.ts';

export interface Lesson {
  id: number;
  text: string;
  at: string;
}

const MAX_LESSON_CHARACTERS = 500;
const PROMPT_CHARACTERS = 2000;
const MAX_QUERY_WORDS = 60;

/** Chinese has no spaces, so each of its characters counts as a word. */
function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];
}

/** What the reflector and the user have taught the loop. */
export class Memory {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Lessons with the same words are one lesson. Text without any word is none. */
  add(lesson: string): Lesson | undefined {
    const text = firstLine(plain(lesson).replace(/\s+/g, ' '), MAX_LESSON_CHARACTERS);
    const words = wordsOf(text).join(' ');
    if (!words) return undefined;
    return this.#database.transaction(() => {
      const known = this.#database.get<Lesson>('SELECT id, text, at FROM lessons WHERE words = ?', words);
      if (known) return known;
      const insert = 'INSERT INTO lessons (words, text, at) VALUES (?, ?, ?) RETURNING id, text, at';
      const added = this.#database.get<Lesson>(insert, words, text, new Date().toISOString());
      this.#database.run('INSERT INTO lesson_search (rowid, words) VALUES (last_insert_rowid(), ?)', words);
      return added;
    });
  }

  list(limit = -1): Lesson[] {
    return this.#database.all('SELECT id, text, at FROM lessons ORDER BY id DESC LIMIT ?', limit);
  }

  /** The best match first. */
  search(query: string, limit = 50): Lesson[] {
    const terms = [...new Set(wordsOf(query.slice(0, 5000)))].slice(0, MAX_QUERY_WORDS).map((word) => `"${word}"`);
    const sql = `SELECT id, text, at FROM lesson_search JOIN lessons ON id = lesson_search.rowid
      WHERE lesson_search MATCH ? ORDER BY rank LIMIT ?`;
    return terms.length > 0 ? this.#database.all(sql, terms.join(' OR '), limit) : [];
  }

  forget(id: string): void {
    this.#database.transaction(() => {
      if (this.#database.run('DELETE FROM lessons WHERE id = ?', id) === 0) {
        throw new UsageError(`No lesson "${id}". "hive memory list" lists them.`);
      }
      this.#database.run('DELETE FROM lesson_search WHERE rowid = ?', Number(id));
    });
  }

  /** For a prompt: the lessons that match, then the newest, within a fixed size. */
  recall(subject: string): string[] {
    const texts = new Set([...this.search(subject), ...this.list(50)].map(({ text }) => text));
    let room = PROMPT_CHARACTERS;
    return [...texts].filter(({ length }) => {
      room -= length;
      return room >= 0;
    });
  }
}
