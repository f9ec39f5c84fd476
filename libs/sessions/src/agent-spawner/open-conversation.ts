import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, parseJsonObject } from '#contracts';
import type { SessionFields } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import type { Attempt } from '#engine/worker';
import type { Usage } from './usage.js';

const DIGEST_LENGTH = 64;

/** `usage` is all that has been counted for the conversation. */
export type Conversation = { id: string; usage?: Usage };

/**
 * A worker that is killed reports no output, so only this file tells the next attempt, or the next session of that task
 * and role, which conversation to resume.
 */
export class OpenConversation {
  private readonly file: string;
  private readonly runner: string;

  constructor(
    { sessionId, task, roleName, call, runner }: SessionFields,
    private readonly attempt: Attempt,
  ) {
    const owner = task === undefined || call ? sessionId : [task, roleName];
    this.file = join(
      attempt.workspace.dataDir,
      'conversations',
      `${digestOf(JSON.stringify(owner), DIGEST_LENGTH)}.json`,
    );
    this.runner = digestOf(JSON.stringify(runner), DIGEST_LENGTH);
  }

  /** Removes the file. A conversation from another runner is ignored. */
  take(): Conversation | undefined {
    const left = this.ignoringDiskErrors(() =>
      existsSync(this.file) ? parseJsonObject(readFileSync(this.file, 'utf8')) : undefined,
    );
    this.remove();
    return left?.runner === this.runner ? (left.conversation as Conversation) : undefined;
  }

  save(conversation: Conversation): void {
    this.ignoringDiskErrors(() => {
      this.attempt.workspace.createDataDir();
      mkdirSync(dirname(this.file), { recursive: true });
      writeFileSync(this.file, JSON.stringify({ runner: this.runner, conversation }));
    });
  }

  remove(): void {
    this.ignoringDiskErrors(() => {
      rmSync(this.file, { force: true });
    });
  }

  /** Without the file an agent can still start anew, so a full or read-only disk does not fail its session. */
  private ignoringDiskErrors<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.attempt.log.warn({}, `cannot keep the id of an agent's conversation: ${messageOf(error)}`);
      return undefined;
    }
  }
}
