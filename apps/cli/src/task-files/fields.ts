import { z } from 'zod';

/** An id or a line of text. Tools write the same field as a number in one place and as a string in the next. */
export const word = z.union([z.string(), z.number()]).transform((value) => String(value).trim());
/** A field that Hookline can do without. */
export const remark = word.optional().catch(undefined);
export const words = z
  .union([z.array(word.nullable()), word])
  .nullish()
  .transform((given) => [given].flat().filter((each): each is string => Boolean(each)));
