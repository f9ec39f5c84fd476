/** Yields lines with their line breaks, and `undefined` for each that is over `limit` bytes, so that none can fill the memory. */
export async function* linesOf(
  chunks: AsyncIterable<string>,
  limit: number,
): AsyncGenerator<string | undefined, void> {
  let [line, bytes] = ['', 0];
  for await (const chunk of chunks) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      const fitted = bytes <= limit;
      bytes += Buffer.byteLength(piece);
      line = bytes <= limit ? line + piece : '';
      if (fitted && bytes > limit) yield undefined;
      if (!piece.endsWith('\n')) continue;
      if (line !== '') yield line;
      [line, bytes] = ['', 0];
    }
  }
  if (line !== '') yield line;
}
