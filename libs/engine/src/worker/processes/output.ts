import { StringDecoder } from 'node:string_decoder';
import { LIMITS } from '#contracts';

const EDGE = LIMITS.outputEdgeBytes;

export class TruncatedOutput {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private total = 0;

  add(text: string): this {
    const bytes = Buffer.from(text);
    const room = EDGE - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, bytes.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, bytes.subarray(room)]).subarray(-EDGE);
    this.total += bytes.length;
    return this;
  }

  get isCut(): boolean {
    return this.total > 2 * EDGE;
  }

  toString(): string {
    if (!this.isCut) return Buffer.concat([this.head, this.tail]).toString();
    // A character that straddles a cut is dropped.
    const head = new StringDecoder().write(this.head);
    const tail = this.tail.toString().replace(/^\ufffd{1,3}/, '');
    return `${head}\n[… ${this.total - 2 * EDGE} bytes cut …]\n${tail}`;
  }
}

export function clip(text: string): string {
  return new TruncatedOutput().add(text).toString();
}
