import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface Followed {
  real: string;
  /** Each link on the way, with its target. */
  links: [path: string, target: string][];
}

const MOST_LINKS = 40;

/** As `realpath`, with the links that the sandbox must have too for the path to lead there. Nothing if it is not there. */
export function follow(path: string): Followed | undefined {
  const links: Followed['links'] = [];
  const names = resolve(path).split('/');
  let real = '/';
  try {
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      real = join(real, name);
      if (!lstatSync(real).isSymbolicLink()) continue;
      const target = readlinkSync(real);
      if (links.push([real, target]) > MOST_LINKS) return undefined;
      names.unshift(...target.split('/'));
      real = target.startsWith('/') ? '/' : dirname(real);
    }
    return { real, links };
  } catch {
    return undefined;
  }
}
