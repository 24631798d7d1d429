// A model server that follows a script, in the dialects of Anthropic, OpenAI and Google.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A step is `{ say }`, or `{ tool, input }`. `tokens` is the size that its request is said to have. */
const dialects = {
  "/v1/messages": ({ say, tool, input, tokens }, id) => {
    const usage = { input_tokens: tokens, output_tokens: 10 };
    const block = tool
      ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} }
      : { type: "text", text: "" };
    const delta = tool
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text: say };
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: "claude-sonnet-4-5",
      content: [],
      usage,
    };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  "/v1/responses": ({ say, tool, input, namespace, tokens }, id) => {
    const call = { id: `fc_${id}`, call_id: `call_${id}`, name: tool, namespace };
    let item = {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text: say }],
    };
    if (typeof input === "string") item = { type: "custom_tool_call", ...call, input };
    else if (tool) item = { type: "function_call", ...call, arguments: JSON.stringify(input) };
    const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
  ":streamGenerateContent": ({ say, tool, input, tokens }) => {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }];
    const usageMetadata = {
      promptTokenCount: tokens,
      candidatesTokenCount: 10,
      totalTokenCount: tokens + 10,
    };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
};

/** `heard[n]` is the request that step `n` answered. Side requests, which offer no tools, take no step. */
export async function serveModel(steps) {
  const heard = [];
  let served = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = new URL(request.url, "http://localhost").pathname;
    const dialect = Object.entries(dialects).find(([ending]) => path.endsWith(ending))?.[1];
    if (!dialect) return response.writeHead(404).end("{}");
    const isMain = JSON.parse(body).tools?.length > 0;
    const step = (isMain && steps[heard.push(body) - 1]) || { say: "Nothing more." };
    if (step.status) return response.writeHead(step.status, step.headers).end(JSON.stringify(step.body));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect({ tokens: 1000, ...step }, ++served)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    heard,
    close: () => server.close().closeAllConnections(),
  };
}
