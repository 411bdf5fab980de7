import { execFileSync } from 'node:child_process';
import { emitKeypressEvents, type Key } from 'node:readline';
import { plain } from '../../base/text/plain.ts';
import { messageOf } from '../../core/errors.ts';
import type { Project } from '../../operations/project.ts';
import { pauseRun, tellRun } from '../../operations/runs/steer.ts';
import { tryGit } from '../../services/workspace/git.ts';
import { paint } from './terminal.ts';
import type { ProgressView } from './views/progress.ts';

/** A job in the background is stopped by the system if it reads the terminal. */
function isInForeground(): boolean {
  try {
    return execFileSync('ps', ['-o', 'stat=', '-p', String(process.pid)], { encoding: 'utf8' }).includes('+');
  } catch {
    return process.platform === 'win32';
  }
}

/** Lets the user tell and pause a run from its live view. */
export class SteeringKeys {
  readonly #project: Project;
  readonly #view: ProgressView;
  #run: string | undefined;
  /** The note that is being typed. */
  #typed: string | undefined;
  readonly #onKey = (text: string | undefined, key: Key): void => {
    if (key.ctrl && (key.name === 'c' || key.name === 'z')) this.#signal(key.name);
    else if (this.#typed !== undefined) this.#edit(this.#typed, text, key);
    else if (text === 't') this.#typed = '';
    else if (text === 'p') this.#send((run) => pauseRun(this.#project, run));
    this.#show();
  };

  constructor(project: Project, view: ProgressView) {
    this.#project = project;
    this.#view = view;
  }

  async start(run: string): Promise<void> {
    this.#run = run;
    // Gpg may ask for a passphrase on this terminal, and must get every key of it.
    const signing = process.env.GPG_TTY && (await tryGit(this.#project.root, ['config', '--bool', 'commit.gpgSign']));
    if (this.#run === undefined || (signing && signing.stdout.trim() === 'true') || !isInForeground()) return;
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on('keypress', this.#onKey).resume();
    this.#show();
  }

  stop(): void {
    this.#run = undefined;
    if (process.stdin.isRaw) process.stdin.setRawMode(false).off('keypress', this.#onKey).pause();
    if (this.#typed) this.#view.onNotice(`The run ended before you sent this note: ${this.#typed}`);
    this.#typed = undefined;
    this.#view.setFooter('');
  }

  #edit(typed: string, text: string | undefined, { name, ctrl, meta }: Key): void {
    const isSent = name === 'return' || name === 'tab';
    if (isSent && typed.trim()) {
      this.#send(async (run) => {
        await tellRun(this.#project, run, typed, name === 'tab');
        this.#view.onNotice(`Noted: ${typed}`);
      });
    }
    if (isSent || name === 'escape') this.#typed = undefined;
    else if (name === 'backspace') this.#typed = [...typed].slice(0, -1).join('');
    else if (text && !ctrl && !meta) this.#typed = typed + plain(text).replace('\n', ' ');
  }

  #send(action: (run: string) => Promise<unknown>): void {
    if (this.#run) action(this.#run).catch((error: unknown) => this.#view.onNotice(messageOf(error)));
  }

  /** In raw mode the terminal sends no signals by itself. */
  #signal(key: 'c' | 'z'): void {
    const run = this.#run;
    this.stop();
    if (key === 'z' && run) process.once('SIGCONT', () => void this.start(run));
    process.kill(process.pid, key === 'c' ? 'SIGINT' : 'SIGTSTP');
  }

  #show(): void {
    if (this.#run === undefined) return;
    const hint = (text: string): string => paint('dim', text, process.stderr);
    const typing = `Tell the executor: ${this.#typed}▏\n${hint('Enter sends it, Tab breaks in now, Escape drops it')}`;
    this.#view.setFooter(this.#typed === undefined ? hint('t tell the executor   p pause   Ctrl-C cancel') : typing);
  }
}
