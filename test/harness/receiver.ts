import { createServer } from 'node:http';
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: unknown;
  /** Sent as it is, in place of `body` as JSON. */
  text?: string;
}

/** An HTTP server on loopback that keeps what it is sent. It answers with the queued replies, and then 200. */
export class Receiver {
  url = '';
  readonly requests: Received[] = [];
  readonly replies: Reply[] = [];
  private readonly server = createServer((request, response) => {
    void text(request).then((body) => {
      const received = {
        method: request.method ?? '',
        url: request.url ?? '',
        headers: request.headers,
        body,
      };
      this.requests.push(received);
      const reply = this.answer(received);
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      response.end(reply.text ?? JSON.stringify(reply.body ?? {}));
    });
  });

  async start(): Promise<void> {
    await new Promise<void>((listening) => this.server.listen(0, '127.0.0.1', listening));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  protected answer(_request: Received): Reply {
    return this.replies.shift() ?? { status: 200 };
  }
}
