import { messageOf } from '#contracts';
import type { Vendor } from '#contracts';
import { answerHook } from './answer.js';

/** The entry that `bin/hookline` takes for `agents hook CLI`. It loads neither the other commands nor their parser. */

void answerHook(process.argv[4] as Vendor).then(
  () => process.exit(),
  (error: unknown) => {
    process.stderr.write(`error: cannot answer this call: ${messageOf(error)}\n`);
    // The answer that was lost may have been a denial, and this is the code with which a hook denies.
    process.exit(2);
  },
);
