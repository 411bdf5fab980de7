import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { HIVE } from '../../../support/machine.ts';

/** Starts `hive mcp` as an editor does, until the test is over. */
export async function connectMcp(project) {
  const client = new Client({ name: 'editor', version: '1' });
  onTestFinished(() => client.close());
  const args = [HIVE, 'mcp', '-C', project.root];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: project.env }));
  async function call(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { client, call };
}
