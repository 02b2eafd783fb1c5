// A conversation with byheart through the TypeScript SDK, which checks each reply against the protocol's schema.
// node client.js '{"sdk", "revision", "transport", "url", "token", "command", "roots"}'
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

const { sdk, revision, transport, url, token, command, roots } = JSON.parse(process.argv[2]);
const modern = revision >= "2026";
const modules = {
  1: ["index", "stdio", "streamableHttp", "sse"].map((name) => `sdk/client/${name}.js`).concat("sdk/types.js"),
  2: ["client", "client/stdio"],
}[sdk];
const loaded = await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)));
const lib = Object.assign({}, ...loaded);

const overHttp = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
const link = {
  stdio: () => new lib.StdioClientTransport({ command: command[0], args: command.slice(1), env: process.env }),
  http: () => new lib.StreamableHTTPClientTransport(new URL(`${url}/mcp`), overHttp),
  sse: () => new lib.SSEClientTransport(new URL(`${url}/mcp/sse`), overHttp),
  // A client need not open the stream for the server's own messages.
  "http-without-stream": () =>
    new lib.StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      ...overHttp,
      fetch: async (to, init) => (init.method === "GET" ? new Response(null, { status: 405 }) : fetch(to, init)),
    }),
}[transport]();

const client = new lib.Client(
  { name: "typescript", version: "1" },
  { capabilities: { roots: { listChanged: true } }, versionNegotiation: { mode: modern ? "auto" : "legacy" } },
);
let root = roots[0];
client.setRequestHandler(sdk === 1 ? lib.ListRootsRequestSchema : "roots/list", () => ({ roots: [{ uri: root }] }));
const complaints = [];
client.onerror = (error) => complaints.push(error);

async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, content[0].text);
  return JSON.parse(content[0].text);
}
const notes = async (args) => (await call("recall", args)).memories.map((each) => each.content);

await client.connect(link);
if (sdk === 2) assert.equal(client.getNegotiatedProtocolVersion(), revision);
if (!modern) await client.ping();
assert.equal(client.getServerVersion().name, "byheart");
assert.match(client.getInstructions(), /recall/);
assert.ok((await client.listTools()).tools.some((tool) => tool.name === "remember"));

const gateway = 'API网关设置了5秒超时 🕔\n"but" the service\u2028needs 8';
assert.equal((await call("remember", { content: gateway })).outcome, "created");
assert.equal((await notes({ query: "backend times out" }))[0], gateway);

const words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];
const saved = await Promise.all(words.map((word) => call("remember", { content: `Host ${word}`, tags: [word] })));
const found = await Promise.all(saved.map(({ id }) => notes({ ids: [id] })));
assert.deepEqual(found.flat(), words.map((word) => `Host ${word}`));

const refused = await client.callTool({ name: "recall", arguments: { querry: "x" } });
assert.ok(refused.isError);
assert.match(refused.content[0].text, /Did you mean query/);
await assert.rejects(client.callTool({ name: "nothing", arguments: {} }), { code: -32602 });
await assert.rejects(client.getPrompt({ name: "nothing" }), { code: -32602 });
await assert.rejects(client.readResource({ uri: "byheart://nothing" }), /There is no/);

await call("status", { current_task: "Raise the timeout" });
assert.ok((await client.listResources()).resources.some(({ uri }) => uri === "byheart://briefing"));
assert.deepEqual((await client.listResourceTemplates()).resourceTemplates, []);
assert.match((await client.readResource({ uri: "byheart://briefing" })).contents[0].text, /Raise the timeout/);
assert.ok((await client.listPrompts()).prompts.some(({ name }) => name === "briefing"));
assert.match((await client.getPrompt({ name: "briefing" })).messages[0].content.text, /Raise the timeout/);

if (transport === "stdio") {
  execFileSync(command[0], [...command.slice(1, -1), "stop"]);
  assert.deepEqual(await notes({ tags: ["golf"] }), ["Host golf"]);
}

root = roots[1];
if (!modern) await client.sendRootsListChanged();
await call("remember", { content: "In the second project" });

assert.deepEqual(complaints, []);
await client.close();
