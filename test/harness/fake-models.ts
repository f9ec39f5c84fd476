import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { WIRES } from './model-wires.js';
import type { Reply } from './model-wires.js';

export type Refusal = { status: number; headers?: Record<string, string>; body: object };

/** A function is called when its turn comes, and the request waits for it. */
export type Turn = Reply | Refusal | (() => Promise<Reply | Refusal>);

/** No model can run in the tests. This answers on each provider's wire, with the turns that a test has queued. */
export class FakeModels {
  readonly turns: Turn[] = [];
  readonly requests: { key?: string; body: unknown }[] = [];
  /** The turn for a request that finds none queued. */
  otherwise: Turn = { text: 'nothing was queued' };
  private answered = 0;
  private readonly server = createServer((request, response) => void this.answer(request, response));

  /** Returns its base URL. */
  async start(): Promise<string> {
    await new Promise<void>((listening) => this.server.listen(0, '127.0.0.1', listening));
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const json = { 'content-type': 'application/json' };
    const method = request.url?.split('?')[0]?.split(/[/:]/).at(-1) ?? '';
    const wire = WIRES[method];
    if (!wire || request.method !== 'POST') {
      response.writeHead(404).end();
      return;
    }
    const body = JSON.parse(await text(request)) as { model: string; stream?: boolean };
    const key = request.headers.authorization ?? (request.headers['x-api-key'] as string);
    this.requests.push({ key, body });
    const next = this.turns.shift() ?? this.otherwise;
    const turn = typeof next === 'function' ? await next() : next;
    const id = `id${++this.answered}`;
    if ('status' in turn) {
      response.writeHead(turn.status, { ...json, ...turn.headers }).end(JSON.stringify(turn.body));
    } else if (body.stream ?? method.startsWith('stream')) {
      const events = wire.stream(turn, id, body.model).map((event) => {
        return `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
      });
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
    } else {
      response.writeHead(200, json).end(JSON.stringify(wire.whole(turn, id, body.model)));
    }
  }
}
