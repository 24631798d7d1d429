import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** The official client, connected to `sprag mcp` in that world. */
export async function connect(world, ...flags) {
  const client = new Client({ name: "codex-test", version: "1" });
  const server = { command: world.program, args: ["mcp", ...flags], cwd: world.root, env: world.env };
  await client.connect(new StdioClientTransport(server));
  const call = async (name, args = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: args }, options);
    return { text: result.content[0].text, failed: result.isError };
  };
  return { client, call };
}
