// Stands between the conformance suite and byheart: node bridge.js '{"url", "token"} or {"command"}'.
// The suite speaks only HTTP, cannot send a token, and calls its own sample server's tools by name.
// This prints a URL for it, and ends with its own input.
import { spawn } from "node:child_process";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";

const { url, token, command } = JSON.parse(process.argv[2]);
const OUR_NAMES = {
  test_simple_text: "recall",
  test_error_handling: "remember", // an error, without its content
  test_simple_prompt: "profile",
  "test://static-text": "byheart://profile",
};
const renamed = (words) => Object.entries(OUR_NAMES).reduce((all, pair) => all.replaceAll(...pair), words);

function overHttp(incoming, body, outgoing) {
  const daemon = new URL(url);
  const headers = { authorization: `Bearer ${token}` };
  for (const [name, value] of Object.entries(incoming.headers)) {
    if (name !== "content-length") headers[name] = renamed(value).replace(address(), daemon.host);
  }
  request(daemon, { method: incoming.method, headers }, (reply) => {
    outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
    pipeline(reply, outgoing, () => {});
  }).end(body);
}

let relay;
const waiting = new Map();

function overStdio(incoming, body, outgoing) {
  if (incoming.method !== "POST") return outgoing.writeHead(405).end();
  const { id, method, params } = JSON.parse(body);
  const isStateless = Boolean(params?._meta?.["io.modelcontextprotocol/protocolVersion"]);
  if (!relay || method === "initialize" || isStateless) {
    relay?.stdin.end();
    relay = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
    createInterface(relay.stdout).on("line", (line) =>
      waiting.get(JSON.parse(line).id).writeHead(200, { "content-type": "application/json" }).end(line),
    );
  }
  relay.stdin.write(`${body}\n`);
  if (id === undefined) outgoing.writeHead(202).end();
  else waiting.set(id, outgoing);
}

const bridge = createServer(async (incoming, outgoing) =>
  (url ? overHttp : overStdio)(incoming, renamed(await text(incoming)), outgoing),
);
const address = () => `127.0.0.1:${bridge.address().port}`;

bridge.listen(0, "127.0.0.1", () => console.log(`http://${address()}/mcp`));
process.stdin.resume().on("end", () => process.exit());
