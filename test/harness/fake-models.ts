import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Turn = { text: string } | { tool: string; input: object };

/** No model can run in the tests. This answers on each provider's wire, with the turns that a test has queued. */
export class FakeModels {
  readonly turns: Turn[] = [];
  readonly requests: { key?: string; body: unknown }[] = [];
  private readonly server = createServer((request, response) => {
    void json(request).then((body) => {
      this.requests.push({
        key: request.headers.authorization ?? (request.headers['x-api-key'] as string),
        body,
      });
      const answer = answerOf(
        request.url ?? '',
        this.turns.shift() ?? { text: 'nothing was queued' },
        `id${this.requests.length}`,
      );
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    });
  });

  /** Returns its base URL. */
  async start(): Promise<string> {
    await new Promise<void>((listening) => this.server.listen(0, '127.0.0.1', listening));
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

function answerOf(path: string, turn: Turn, id: string): object {
  const call = 'tool' in turn && { name: turn.tool, arguments: JSON.stringify(turn.input) };
  const text = 'text' in turn ? turn.text : '';
  const usage = { input_tokens: 10, output_tokens: 2 };
  if (path.endsWith('/messages')) {
    const block =
      'tool' in turn ? { type: 'tool_use', id, name: turn.tool, input: turn.input } : { type: 'text', text };
    return { type: 'message', content: [block], stop_reason: call ? 'tool_use' : 'end_turn', usage };
  }
  if (path.endsWith('/responses')) {
    const message = {
      type: 'message',
      role: 'assistant',
      id,
      content: [{ type: 'output_text', text, annotations: [] }],
    };
    return {
      id,
      created_at: 1,
      model: 'm',
      output: [call ? { type: 'function_call', id, call_id: id, ...call } : message],
      usage,
    };
  }
  const message = {
    role: 'assistant',
    content: text,
    tool_calls: call ? [{ id, type: 'function', function: call }] : undefined,
  };
  return {
    choices: [{ message, finish_reason: call ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: 10, completion_tokens: 2 },
  };
}
