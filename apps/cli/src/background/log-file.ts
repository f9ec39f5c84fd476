import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { MIB } from '#contracts';
import type { Workspace } from '#workspace';

const MAX_BYTES = 10 * MIB;
const OLDER_FILES = 4;
const NEWLINE = 0x0a;

export interface LogPlace {
  offset: number;
  /** Changes with each rotation. */
  rotation?: number;
}

/** The log is the background server's own stdout and stderr, so it also has what Node prints in a crash. */
export class LogFile {
  readonly path: string;

  constructor({ dataDir }: Pick<Workspace, 'dataDir'>) {
    this.path = join(dataDir, 'hookline.log');
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  open(): number {
    return openSync(this.path, 'a', 0o600);
  }

  /** Moves the log, and leaves a link to it in its usual place. */
  keepAt(path: string): void {
    if (existsSync(path) && realpathSync(path) === realpathSync(this.path)) return;
    mkdirSync(dirname(path), { recursive: true });
    copyFileSync(this.path, path);
    rmSync(this.path);
    symlinkSync(path, this.path);
  }

  /**
   * Copies and empties the file, since Node cannot reopen its stderr. The server calls this itself and writes
   * synchronously, so no line falls between the two steps.
   */
  rotateIfFull(maxBytes = MAX_BYTES): void {
    if (sizeOf(this.path) < maxBytes) return;
    copyFileSync(this.path, this.older(0));
    truncateSync(this.path);
    for (let age = OLDER_FILES - 1; age >= 0; age--)
      if (existsSync(this.older(age))) renameSync(this.older(age), this.older(age + 1));
  }

  end(): LogPlace {
    return { offset: sizeOf(this.path), rotation: this.rotation() };
  }

  latest(count: number): { lines: string[]; place: LogPlace } {
    const current = this.after({ offset: 0, rotation: this.rotation() });
    let { lines } = current;
    for (let age = 1; age <= OLDER_FILES && lines.length < count; age++)
      lines = [...linesIn(bytesOf(this.older(age), 0)), ...lines];
    return { lines: lines.slice(-count), place: current.place };
  }

  after(from: LogPlace): { lines: string[]; place: LogPlace } {
    const bytes = bytesOf(this.path, from.offset);
    // The rotation's mark is read after the bytes, so that it shows a rotation that took place meanwhile.
    const rotation = this.rotation() ?? from.rotation;
    if (rotation !== from.rotation) {
      const rest = linesIn(bytesOf(this.older(1), from.offset));
      const { lines, place } = this.after({ offset: 0, rotation });
      return { lines: [...rest, ...lines], place };
    }
    const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
    return { lines: linesIn(whole), place: { offset: from.offset + whole.length, rotation } };
  }

  /** Age 0 is the copy that a rotation is making. */
  private older(age: number): string {
    return `${this.path}.${age}`;
  }

  private rotation(): number | undefined {
    return statSync(this.older(1), { throwIfNoEntry: false })?.ino;
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function bytesOf(path: string, offset: number): Buffer {
  const buffer = Buffer.alloc(Math.max(sizeOf(path) - offset, 0));
  if (buffer.length === 0) return buffer;
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer, { position: offset }));
  } finally {
    closeSync(file);
  }
}

function linesIn(bytes: Buffer): string[] {
  return bytes.toString().split('\n').filter(Boolean);
}
