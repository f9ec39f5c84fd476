import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { finished } from 'node:stream/promises';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { refusalText } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import { isLoopback, serverAt } from '../policy.js';
import type { Policy } from '../policy.js';

/** Nothing in the sandbox may listen below this port, so a lower one is reached only through the proxy. */
const FIRST_FREE_PORT = 1024;

/**
 * The ways out of one sandbox. The library's manager has one list of hosts for a whole process, so each sandbox gets a
 * proxy of its own, from the manager's parts.
 */
export class Network {
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly policy: Policy,
    private readonly onRefusal: (access: Access) => void,
  ) {}

  /** For Linux, where a sandbox has its own loopback and is reached through socket files. */
  async listenIn(folder: string): Promise<{ proxy: string; ports: [port: number, socket: string][] }> {
    const proxy = join(folder, 'proxy');
    const ports = this.policy.ports
      .filter((port) => port >= FIRST_FREE_PORT)
      .map((port): [number, string] => [port, join(folder, `${port}`)]);
    await Promise.all([
      this.start(this.proxy().listen(proxy)),
      ...ports.map(([port, socket]) => this.start(forwarderTo('localhost', port).listen(socket))),
    ]);
    return { proxy, ports };
  }

  /** For macOS, where all share one loopback, and the token keeps one sandbox from using another's proxy. */
  async listenOnLoopback(): Promise<{ port: number; token: string }> {
    const token = randomUUID();
    const proxy = this.proxy(token).listen(0, '127.0.0.1');
    await this.start(proxy);
    return { port: (proxy.address() as AddressInfo).port, token };
  }

  /** Hookline's own client takes no proxy, so it gets a socket for an API that is on another machine. */
  async leadTo(api: string, folder: string): Promise<string | undefined> {
    const server = serverAt(api);
    if (!server || isLoopback(server.host)) return undefined;
    const socket = join(folder, 'api');
    await this.start(forwarderTo(server.host.replace(/[[\]]/g, ''), server.port).listen(socket));
    return socket;
  }

  close(): void {
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async start(server: Server): Promise<void> {
    this.servers.push(server);
    server.on('connection', (socket) =>
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket))),
    );
    await once(server, 'listening');
  }

  private proxy(proxyAuthToken?: string): Server {
    const { hosts, ports } = this.policy;
    // The guard keeps an allowed name from leading to this machine, or to a cloud's metadata.
    const guard = createResolvedAddressGuard({ allowedDomains: hosts });
    const refuse = (): boolean => false;
    const proxy = createHttpProxyServer({
      proxyAuthToken,
      parentProxy: resolveParentProxy(),
      lookupFor: (port) => guard.lookupFor(port),
      filter: (port, given, socket) => {
        if (!isValidHost(given)) return false;
        const host = canonicalizeHost(given) ?? given;
        const isLocal = isLoopback(host);
        if (
          isLocal
            ? ports.includes(port)
            : hosts.some((each) => matchesDomainPatternWithPort(host, port, each))
        )
          return true;
        const access: Access = isLocal ? { kind: 'port', value: `${port}` } : { kind: 'host', value: host };
        this.onRefusal(access);
        // Of a refused tunnel, most clients show only the status line.
        const text = refusalText(access);
        socket.end(
          `HTTP/1.1 403 ${text}\r\nConnection: close\r\nContent-Length: ${text.length + 1}\r\n\r\n${text}\n`,
        );
        return finished(socket.resume()).then(refuse, refuse);
      },
    });
    // An upload to a model or a registry may take any time.
    proxy.requestTimeout = 0;
    return proxy;
  }
}

function forwarderTo(host: string, port: number): Server {
  return createServer({ allowHalfOpen: true }, (inside) => {
    const outside = connect({ host, port, allowHalfOpen: true, noDelay: true, autoSelectFamily: true });
    pipeline(inside, outside, inside, () => undefined);
  });
}
