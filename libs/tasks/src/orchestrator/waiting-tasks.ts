import type { WaitingTask } from '../api/views.js';

/** Provided by the attention feature, since saying what a task waits for takes knowledge of every feature. */
export abstract class WaitingTasks {
  abstract of(subjects: string[]): Promise<WaitingTask[]>;
}
