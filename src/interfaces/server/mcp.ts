import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import type { Project } from '../../operations/project.ts';
import type { Operation } from '../api/operation.ts';
import { OPERATION_NAMES, OPERATIONS, type OperationName } from '../api/operations.ts';
import { Background } from './background.ts';
import { perform } from './handlers/perform.ts';

/** An approval is a person's to give. What only the dashboard's views need would crowd an agent's context. */
const WITHHELD: OperationName[] = [
  'setKeys',
  'startPreview',
  'stopPreview',
  'approveRun',
  'rejectRun',
  'statistics',
  'getFile',
];

/** Clients refuse a tool's result above some 25,000 tokens, and dense text takes a token for every character or two. */
const MAX_PIECE = 20_000;

const MAX_FILES = 100;
const withManyFiles = z.looseObject({ files: z.array(z.unknown()).min(MAX_FILES + 1) });

/** An agent may not approve its own changes to tests. */
const WITHHELD_INPUT = 'approve';

const INSTRUCTIONS = `Hive has a team of coding agents build a task on a branch of its own, runs the project's tests itself, \
and has the change reviewed. Call start_run, then follow_run with wait: 45 until the status is no longer "running". Only \
"verified" means that a commit passed the checks and the review; get_receipt gives the evidence and apply_run brings it \
onto the current branch. A run starts from HEAD, without uncommitted changes unless dirty is set. continue_run asks for more on an ended run. \
check_change gives the proof for a change that you made yourself, and compare_command shows what a command does before and after it. \
If one waits for an approval, tell the user. \
Runs started here are cancelled when this server stops.`;

/** The list of a wide change would by itself make the answer too large. */
function withFewFiles(answer: unknown): unknown {
  const wide = withManyFiles.safeParse(answer).data;
  return wide
    ? { ...wide, files: wide.files.slice(0, MAX_FILES), filesLeftOut: wide.files.length - MAX_FILES }
    : answer;
}

/** Serves on stdin and stdout. The returned function cancels the runs that it started, and waits for them. */
export async function startMcp(project: Project, onTrouble: (text: string) => void): Promise<() => Promise<void>> {
  const background = new Background(project, onTrouble);
  const server = new McpServer({ name: 'hive', version: packageJson.version }, { instructions: INSTRUCTIONS });
  for (const name of OPERATION_NAMES.filter((known) => !WITHHELD.includes(known))) {
    const { method, summary, input: whole }: Operation = OPERATIONS[name];
    const input = WITHHELD_INPUT in whole.shape ? whole.omit({ [WITHHELD_INPUT]: true }) : whole;
    server.registerTool(
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      { description: `${summary}.`, inputSchema: input, annotations: { readOnlyHint: method === 'get' } },
      async (request) => {
        const answer = await perform({ project, background, maxPiece: MAX_PIECE, isAgent: true }, name, request);
        return { content: [{ type: 'text', text: JSON.stringify(withFewFiles(answer)) }] };
      },
    );
  }
  await server.connect(new StdioServerTransport());
  return async () => {
    await background.stop();
    await server.close();
  };
}
