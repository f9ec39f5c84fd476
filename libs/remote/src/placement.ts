/** A worker that could run a job. Those with no `copy` share the user's workspace, and so count as one place. */
export interface Candidate {
  nonce: string;
  copy?: string;
  freeSlots: number;
}

/** `undefined` is the user's workspace. */
export type Place = { copy?: string };

/**
 * The workers that a job may go to now. A task's work goes where its checkout is, unless that place is full or gone.
 * Other work goes to the workers with the most room, and of those to remote ones, which are there to spare the user's machine.
 */
export function bestOf(candidates: Candidate[], checkout?: Place): Candidate[] {
  const free = candidates.filter(({ freeSlots }) => freeSlots > 0);
  const holders = checkout ? free.filter(({ copy }) => copy === checkout.copy) : [];
  if (holders.length > 0) return holders;
  const rank = ({ freeSlots, copy }: Candidate): number => 2 * freeSlots + Number(copy !== undefined);
  const best = Math.max(...free.map(rank));
  return free.filter((candidate) => rank(candidate) === best);
}
