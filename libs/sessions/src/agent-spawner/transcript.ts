import { jsonBytes, LIMITS, maskTokens, messageOf, MIB } from '#contracts';
import { clip } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import type { TranscriptEntry } from '../api/views.js';
import type { TranscriptLine } from './runners/report.js';

const FLUSH_MS = 300;
/** The timeout for the transcript's last part, which is sent even when the session has been stopped. */
const LAST_PART_MS = 3000;
const PART_CHARACTERS = 200_000;

/** The transcript is sent in parts as it grows, and the agent never waits for the sending. */
export class Transcript {
  private readonly unsent: TranscriptEntry[] = [];
  private readonly givenUp = new AbortController();
  private timer?: NodeJS.Timeout;
  private sending = Promise.resolve();

  private constructor(
    private readonly sessionId: string,
    private readonly attempt: Attempt,
    private parts: number,
    private bytes: number,
  ) {}

  static async open(sessionId: string, attempt: Attempt): Promise<Transcript> {
    const { items, next } = await attempt.api(({ sessions }) => sessions.transcript(sessionId));
    return new Transcript(sessionId, attempt, Number(next), jsonBytes(items));
  }

  add({ kind, text }: TranscriptLine): void {
    if (text === '' || this.bytes > LIMITS.transcriptBytes) return;
    // A transcript is read while its session's token still works, and by tokens that may only read.
    const masked = maskTokens(this.attempt.secrets.redact(text));
    const entry = { time: new Date().toISOString(), kind, text: clip(masked) };
    this.bytes += jsonBytes(entry);
    const full = `The transcript has reached its limit of ${LIMITS.transcriptBytes / MIB} MiB. The session goes on.`;
    this.unsent.push(this.bytes > LIMITS.transcriptBytes ? { ...entry, kind: 'note', text: full } : entry);
    this.timer ??= setTimeout(() => {
      this.flush();
    }, FLUSH_MS);
  }

  async close(): Promise<void> {
    const deadline = setTimeout(this.givenUp.abort.bind(this.givenUp), LAST_PART_MS);
    this.flush();
    await this.sending;
    clearTimeout(deadline);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.sending = this.sending.then(() => this.send());
  }

  private async send(): Promise<void> {
    const { sessionId, attempt } = this;
    while (this.unsent.length > 0) {
      let characters = 0;
      const end = this.unsent.findIndex(({ text }) => (characters += text.length + 100) > PART_CHARACTERS);
      const [part, entries] = [this.parts++, this.unsent.splice(0, end < 0 ? Infinity : end)];
      await attempt
        .api(({ sessions }) => sessions.transcribe(sessionId, part, entries), this.givenUp.signal)
        .catch((error: unknown) => {
          attempt.log.warn({ sessionId }, `part of a transcript is lost: ${messageOf(error)}`);
        });
    }
  }
}
