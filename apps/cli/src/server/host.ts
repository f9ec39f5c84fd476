import 'reflect-metadata';
import { isIPv6 } from 'node:net';
import type { AddressInfo } from 'node:net';
import { Module } from '@nestjs/common';
import type { DynamicModule, LoggerService } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import getPort from 'get-port';
import { migrateWorktreeMarkers } from '#checkouts/git';
import { DEFAULT_PORT, hasCode, HooklineError, LIMITS, messageOf, WORKER_SLOTS } from '#contracts';
import { BusServer } from '#engine/bus';
import { sendProblem } from '#engine/service';
import type { Log, Service } from '#engine/service';
import type { Settings, Workspace } from '#workspace';
import { openInfrastructure } from './infrastructure.js';
import { serveHealth, serveMetrics } from './monitoring.js';

export interface HostOptions {
  services: Service[];
  settings: Settings;
  workspace: Workspace;
  log: Log;
  host: string;
  /** `usual` is the default port, or a free one if that is taken. */
  port: number | 'usual';
  /** Slots for each queue. */
  concurrency: number;
}

export interface Host {
  url: string;
  failed?: Promise<Error>;
  stop(): Promise<void>;
}

@Module({})
class HostModule {}

export async function startHost(options: HostOptions): Promise<Host> {
  const { services, settings, workspace, log, host, concurrency } = options;
  if (services.some(({ usesWorkspace }) => usesWorkspace)) await migrateWorktreeMarkers(workspace);
  const infrastructure = await openInfrastructure(
    settings,
    workspace,
    log,
    services.some(({ usesStore }) => usesStore),
  );
  const { bus, startup } = infrastructure;
  const providers = [...infrastructure.providers, { provide: WORKER_SLOTS, useValue: concurrency }];
  const root: DynamicModule = {
    module: HostModule,
    global: true,
    imports: services.map(({ module }) => module),
    providers,
    exports: providers.map(({ provide }) => provide),
  };

  const http = new FastifyAdapter({
    bodyLimit: LIMITS.requestBytes,
    routerOptions: { maxParamLength: 5000 },
    // A URL that cannot be decoded never reaches Nest and its filter.
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) => {
      sendProblem(reply, new HooklineError('invalid-request', error.message));
    },
  });
  const app = await NestFactory.create<NestFastifyApplication>(root, http, {
    logger: nestLogger(log),
    bodyParser: false,
    abortOnError: false,
  });
  app.connectMicroservice({ strategy: new BusServer(bus) });
  serveMetrics(http.getInstance(), infrastructure.metrics, settings, workspace);
  serveHealth(http.getInstance(), infrastructure);
  for (const service of services) service.configure?.(app);
  await app.init();

  const port = options.port === 'usual' ? await getPort({ port: DEFAULT_PORT, host }) : options.port;
  await app.listen(port, host).catch((error: unknown) => {
    const cause = hasCode(error, 'EADDRINUSE')
      ? 'another program has that port; choose one with --port'
      : messageOf(error);
    throw new HooklineError('unavailable', `cannot listen on ${host}:${port}: ${cause}`);
  });
  await app.startAllMicroservices();
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(app.getHttpServer().address() as AddressInfo).port}`;
  await startup.run(url);

  return {
    url,
    stop: async () => {
      startup.isComplete = false;
      await app.close();
      await infrastructure.close();
    },
  };
}

function nestLogger(log: Log): LoggerService {
  const at = (level: keyof Log) => (message: unknown) => {
    log[level]({ stack: message instanceof Error ? message.stack : undefined }, messageOf(message));
  };
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}
