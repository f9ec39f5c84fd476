import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { Socket } from 'node:net';
import { freePort } from './servers.js';

interface Connection {
  sockets: Socket[];
  isSilent: boolean;
}

/** A TCP proxy in front of a test's own server on loopback, which fails as a network does. */
export class TcpProxy {
  /** The server's URL, with the proxy's port. */
  readonly url: string;
  private readonly connections = new Set<Connection>();
  private readonly listener = createServer({ noDelay: true }, this.forward.bind(this));
  private readonly serverPort: number;
  private isSilent = false;

  private constructor(serverUrl: string, port: number) {
    const url = new URL(serverUrl);
    this.serverPort = Number(url.port);
    url.port = String(port);
    this.url = url.href;
    this.listener.listen(port, '127.0.0.1');
  }

  static async inFrontOf(serverUrl: string): Promise<TcpProxy> {
    const proxy = new TcpProxy(serverUrl, await freePort());
    await once(proxy.listener, 'listening');
    return proxy;
  }

  get isInUse(): boolean {
    return this.connections.size > 0;
  }

  /** Breaks every open connection, and says how many there were. Both ends notice at once. */
  cut(): number {
    const { size } = this.connections;
    for (const { sockets } of this.connections) for (const socket of sockets) socket.destroy();
    this.connections.clear();
    return size;
  }

  /** Drops every byte in both directions, on open and new connections. Neither end hears that the other has closed. */
  silence(): void {
    this.isSilent = true;
    for (const connection of this.connections) connection.isSilent = true;
  }

  /** New connections work again. Those that were silenced stay so, until `cut` or until their ends give up. */
  restore(): void {
    this.isSilent = false;
  }

  async close(): Promise<void> {
    this.listener.close();
    this.cut();
    await once(this.listener, 'close');
  }

  private forward(client: Socket): void {
    const server = connect({ port: this.serverPort, host: '127.0.0.1', noDelay: true });
    const connection = { sockets: [client, server], isSilent: this.isSilent };
    this.connections.add(connection);
    const pass = (from: Socket, to: Socket): void => {
      from.on('data', (bytes) => connection.isSilent || to.write(bytes));
      // An error is followed by `close`.
      from.on('error', () => undefined);
      from.on('close', () => {
        if (!connection.isSilent) to.end();
        if (to.destroyed) this.connections.delete(connection);
      });
    };
    pass(client, server);
    pass(server, client);
  }
}
