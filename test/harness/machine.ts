import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import type { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Deployment } from './deployment.js';
import type { Program } from './program.js';
import { TcpProxy } from './proxy.js';

/** The user's home, with the repository in it, is covered up. Two ports lead out, each through a socket in the machine's folder. */
const BOOT = `
hostname "$1"; ip link set lo up
mount -t tmpfs none "$2"; mkdir "$HOME/work"; cd "$HOME/work"
for port in $3; do socat TCP-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:"$HOME/$port" > /dev/null 2>&1 & done
for port in $3; do until socat /dev/null TCP:127.0.0.1:$port 2> /dev/null; do sleep 0.05; done; done
shift 3; "$@"`;

/** Mount, network, process and host-name namespaces, in which a remote worker reaches only the API and NATS. */
export class OtherMachine {
  readonly home = mkdtempSync(join(tmpdir(), 'hookline-machine-'));
  worker?: Program;
  private readonly proxies: TcpProxy[] = [];
  private readonly sockets: Server[] = [];

  constructor(readonly name: string) {}

  async serve(deployment: Deployment, service: string, flags: string[] = []): Promise<void> {
    const urls = [deployment.api.connection.url, deployment.natsUrl];
    for (const url of urls) {
      const proxy = await TcpProxy.inFrontOf(url);
      const socket = createServer((inside) => {
        const outside = connect(Number(new URL(proxy.url).port), '127.0.0.1');
        for (const [from, to] of [
          [inside, outside],
          [outside, inside],
        ] as const)
          from.on('error', () => to.destroy()).pipe(to);
      });
      await once(socket.listen(join(this.home, new URL(url).port)), 'listening');
      this.proxies.push(proxy);
      this.sockets.push(socket);
    }
    const ports = urls.map((url) => new URL(url).port).join(' ');
    const namespaces = [
      '--map-root-user',
      '--mount',
      '--net',
      '--uts',
      '--pid',
      '--mount-proc',
      '--kill-child',
    ];
    this.worker = await deployment.serveRemote(`${service} ${this.name}`, flags, {
      env: { HOME: this.home, XDG_CONFIG_HOME: undefined, PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
      before: ['unshare', ...namespaces, 'sh', '-ec', BOOT, 'sh', this.name, deployment.repo.scratch, ports],
    });
  }

  cutOff(): void {
    for (const proxy of this.proxies) proxy.silence();
  }

  reconnect(): void {
    for (const proxy of this.proxies) {
      proxy.restore();
      proxy.cut();
    }
  }

  async destroy(): Promise<void> {
    await this.worker?.stop('SIGKILL');
    for (const socket of this.sockets) socket.close();
    await Promise.all(this.proxies.map((proxy) => proxy.close()));
    rmSync(this.home, { recursive: true, force: true });
  }
}
