/** Yields `undefined` for a line over `limit` bytes, so that no line can fill the memory. Lines keep their breaks. */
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
