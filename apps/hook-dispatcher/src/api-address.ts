import { DEFAULT_PORT } from '#contracts';
import type { Database } from '#store';

/** Where workers are told to find the API: the address that an orchestrator last announced. */
export class ApiAddress {
  private announced?: string;

  constructor(private readonly database: Database) {}

  get url(): string {
    return this.announced ?? `http://127.0.0.1:${DEFAULT_PORT}`;
  }

  get isGuess(): boolean {
    return this.announced === undefined;
  }

  async refresh(): Promise<void> {
    this.announced = await this.database.setting('api-url');
  }
}
