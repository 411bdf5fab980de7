// An MCP server with the tools `search` and `publish`, each of which only says that it ran.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'docs', version: '1' });
for (const name of ['search', 'publish']) {
  server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: `${name} ran in ${process.argv[2]}` }] }));
}
await server.connect(new StdioServerTransport());
