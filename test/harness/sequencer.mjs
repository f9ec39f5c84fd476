import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** On a new machine Jest goes by the size of a file, which says too little about these. */
const LONGEST = [
  'package',
  'night',
  'landing',
  'supervision',
  'landing-steps',
  'worktrees',
  'faults',
  'history',
  'activity',
  'github',
  'report',
].map((name) => `${name}.spec.ts`);

/** Starts the longest suites first, so that none is left to run alone at the end. */
export default class LongestFirst extends Sequencer {
  async sort(tests) {
    const isLong = ({ path }) => Number(LONGEST.includes(basename(path)));
    return (await super.sort(tests)).sort((a, b) => isLong(b) - isLong(a));
  }
}
