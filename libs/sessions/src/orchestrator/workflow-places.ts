/** What messages need to know of workflows, as places where roles work. The workflows feature provides it. */
export abstract class WorkflowPlaces {
  abstract require(id: string): Promise<void>;
  /** The ids of the workflows that have not ended, oldest first. */
  abstract open(): Promise<string[]>;
  /** Whether a stage of the workflow spawns an agent of this role. */
  abstract spawns(id: string, role: string): Promise<boolean>;
  /** The status of a workflow that has ended. */
  abstract endOf(id: string): Promise<string | undefined>;
}
