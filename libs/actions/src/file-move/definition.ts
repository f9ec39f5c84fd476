import { flag, mapping, required, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import { patternOf } from '../path-pattern.js';

const paths = { from: word.optional(), to: word.optional(), overwrite: flag.optional() };

export const fileMove = defineAction({
  type: 'file_move',
  service: 'command-worker',
  repeatable: true,
  isRecorded: false,
  fields: mapping({ ...paths, fileMove: mapping(paths).optional() }).transform(
    ({ fileMove, ...outer }, context) => {
      const { from, to, overwrite = false } = { ...outer, ...fileMove };
      return { from: required(from, 'from', context), to: required(to, 'to', context), overwrite };
    },
  ),
  render: ({ from, to, overwrite }, renderer) => ({
    from: renderer.exact(from),
    pattern: patternOf(from, renderer),
    to: renderer.exact(to),
    overwrite,
  }),
});
