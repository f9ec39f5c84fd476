import { z } from 'zod';

const TRAITS = [
  'binary',
  'empty',
  'generated',
  'link',
  'submodule',
  'executable',
  'became a link',
  'became a submodule',
  'became a file',
  'became executable',
  'no longer executable',
  'LF to CRLF',
  'CRLF to LF',
] as const;

export const changedFile = z.object({
  path: z.string().describe('From the top of the repository.'),
  oldPath: z.string().optional().describe('Of a file that was renamed.'),
  status: z.enum(['added', 'deleted', 'modified', 'renamed']),
  added: z.int().describe('Lines.'),
  removed: z.int(),
  traits: z.array(z.enum(TRAITS)).describe('What its lines do not show.'),
  oldBlob: z.string().optional().describe("git's id of the former content."),
  blob: z.string().optional(),
});
export type ChangedFile = z.infer<typeof changedFile>;
