import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap, OnApplicationShutdown } from '@nestjs/common';
import { messageOf } from '#contracts';
import { Log, Startup, throttled } from '#service';
import { EventStore } from '#store';
import { publishAddress, Settings, withdrawAddress, Workspace } from '#workspace';

/** Repeated, so that when one of several orchestrators dies another's address soon replaces it. */
const ANNOUNCE_MS = 2000;
const EVERY_INTERFACE = /0\.0\.0\.0|\[::\]/;

/** Tells workers, through the store, and clients in the workspace, through a file, where the API is. */
@Injectable()
export class Announcer implements OnApplicationBootstrap, OnApplicationShutdown {
  private withdraw?: () => void;

  constructor(
    private readonly store: EventStore,
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly startup: Startup,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { store, workspace, settings } = this;
    const tellWorkers = (url: string): Promise<void> => {
      // Without NATS every worker is in this process, and a HOOKLINE_URL left in the shell means another server.
      const configured = settings.natsUrl === undefined ? undefined : settings.apiUrl;
      return store.database.setSetting('api-url', configured ?? url.replace(EVERY_INTERFACE, hostname()));
    };
    const warn = throttled(this.log);

    this.startup.at('announce', tellWorkers);
    this.startup.at('ready', (url) => {
      const local = url.replace(EVERY_INTERFACE, '127.0.0.1');
      const tellClients = (): void => {
        if (workspace.isInitialised) publishAddress(workspace, local);
      };
      tellClients();
      const timer = setInterval(() => {
        tellWorkers(url)
          .then(tellClients)
          .catch((error: unknown) => {
            warn(`cannot announce the API's address: ${messageOf(error)}`);
          });
      }, ANNOUNCE_MS);
      this.withdraw = () => {
        clearInterval(timer);
        withdrawAddress(workspace, local);
      };
    });
  }

  onApplicationShutdown(): void {
    this.withdraw?.();
  }
}
