/** A task's latest work may be on a remote worker, until that hands it over. */
export abstract class RemoteWork {
  /**
   * Has the work of a remote agent that is running recorded in the user's repository. Only for a `submit` is a failure
   * thrown. Returns whether the task's latest agent ran on a remote worker.
   */
  abstract handOver(subject: string, purpose: 'submit' | 'look'): Promise<boolean>;
}
