/** The workflows feature provides this class. */
export abstract class WorkflowPlaces {
  abstract require(id: string): Promise<void>;
  abstract open(): Promise<string[]>;
  abstract spawns(id: string, role: string): Promise<boolean>;
  abstract endOf(id: string): Promise<string | undefined>;
}
