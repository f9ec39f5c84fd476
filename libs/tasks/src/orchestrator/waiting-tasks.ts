import type { WaitingTask } from '../api/views.js';

/** Says what tasks wait for. That takes knowledge of every feature, so the attention feature provides it. */
export abstract class WaitingTasks {
  /** Those of the tasks that are unfinished, each with what it waits for. */
  abstract of(subjects: string[]): Promise<WaitingTask[]>;
}
