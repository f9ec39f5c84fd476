import { closeSync, openSync } from 'node:fs';
import { hasCode, HooklineError } from '#contracts';
import { fileIdentity } from '#workspace';

const MISSING_STORE_CODES = ['3D000', '3F000', '42P01'];

/** Detects that the store was deleted or replaced, after which nothing written to it would be kept. */
export class StoreWatch {
  onLost?: (error: HooklineError) => void;
  /** What tells this store from any other. An embedded one has its file instead. */
  identity?: string;
  private identityQuery?: string;
  private readonly file?: { path: string; descriptor: number; identity?: string };

  /** `file` is one of the store's own, if it is on this machine. It is kept open, so that no other gets its identity. */
  constructor(
    private readonly place: string,
    private readonly query: (sql: string) => Promise<Record<string, unknown>[]>,
    file?: string,
  ) {
    if (file !== undefined)
      this.file = { path: file, descriptor: openSync(file, 'r'), identity: fileIdentity(file) };
  }

  /** Another store has another token key, and a restored dump of this one has another table. */
  async rememberSchema(schema: string): Promise<void> {
    this.identityQuery = `select hashtext(value) || ':' || tableoid as identity from ${schema}.settings where name = 'token-key'`;
    const [row] = await this.query(this.identityQuery);
    this.identity = String(row?.identity);
  }

  /** Checks the file by its identity, since the system lets a process go on writing to one that was deleted. */
  checkFiles(): void {
    if (this.file && fileIdentity(this.file.path) !== this.file.identity) this.lose();
  }

  async checkSchema(): Promise<void> {
    this.checkFiles();
    if (this.identityQuery === undefined) return;
    const [row] = await this.query(this.identityQuery).catch((error: unknown) => {
      if (!hasCode(error, ...MISSING_STORE_CODES)) throw error;
      return [];
    });
    if (row?.identity !== this.identity) this.lose();
  }

  close(): void {
    if (this.file) closeSync(this.file.descriptor);
  }

  private lose(): never {
    const error = new HooklineError(
      'unavailable',
      `the store in ${this.place} was deleted, moved or replaced while Hookline ran; put it back or restore a backup, and start Hookline again`,
    );
    this.onLost?.(error);
    throw error;
  }
}
