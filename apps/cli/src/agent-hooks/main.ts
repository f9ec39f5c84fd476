import type { Vendor } from '#contracts';
import { answerHook } from './answer.js';

/** The entry that `bin/hookline` takes for `agents hook CLI`. It loads neither the other commands nor their parser. */

void answerHook(process.argv[4] as Vendor).then(() => process.exit());
