import { isDynamicPattern } from 'tinyglobby';
import { defineAction } from '../action-definition.js';
import { flag, mapping, required, word } from '../fields.js';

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
  render: ({ from, to, overwrite }, renderer) => {
    // Brackets and parentheses are common in folder names, so they alone make no glob.
    const pattern = renderer.glob(from);
    const isGlob = /[*?{]/.test(pattern.replace(/\\./g, '')) && isDynamicPattern(pattern);
    return {
      from: renderer.exact(from),
      pattern: isGlob ? pattern : undefined,
      to: renderer.exact(to),
      overwrite,
    };
  },
});
