import type { WaitingTask } from '../api/views.js';

/** Says what tasks wait for. That takes knowledge of every feature, so the attention feature provides it. */
export abstract class WaitingTasks {
  /** The unfinished tasks among `subjects`, each with what it waits for. */
  abstract of(subjects: string[]): Promise<WaitingTask[]>;
}
