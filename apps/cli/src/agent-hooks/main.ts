import { messageOf } from '#contracts';
import type { Vendor } from '#contracts';
import { answerHook } from './answer.js';

/** The entry of `bin/hookline` for `agents hook CLI`, which avoids loading the other commands and their parser. */

void answerHook(process.argv[4] as Vendor).then(
  () => process.exit(),
  (error: unknown) => {
    process.stderr.write(`error: cannot answer this call: ${messageOf(error)}\n`);
    // The answer that was lost may have been a denial, and this is the code with which a hook denies.
    process.exit(2);
  },
);
