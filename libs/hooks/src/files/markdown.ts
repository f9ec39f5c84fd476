const FRONT_MATTER = /^(\s*)---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** `yaml` keeps a blank line for each line above it, so that a fault in it has the file's own line number. */
export function splitFrontMatter(text: string): { yaml?: string; body: string } {
  const [block, blank = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (block === undefined) return { body: text };
  return {
    yaml: `${blank.replace(/[^\n]/g, '')}\n${yaml}`,
    body: text.slice(block.length).replace(/^\n+/, ''),
  };
}

export function proseOf(markdown: string): string {
  return markdown.replace(/^ *(```|~~~)[^]*?^ *\1|<!--[^]*?(?:-->|(?![^]))/gm, '');
}
