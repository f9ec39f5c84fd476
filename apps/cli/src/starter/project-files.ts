import { posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';

/** The files of one folder that a fresh checkout will have. */
export class ProjectFiles {
  constructor(
    readonly paths: string[],
    private readonly read: (path: string) => string,
  ) {}

  matching(...globs: string[]): string[] {
    const isWanted = picomatch(globs, { dot: true });
    return this.paths.filter((path) => isWanted(path));
  }

  /** The first file that matches, in the order of the globs. */
  find(...globs: string[]): string | undefined {
    return globs.flatMap((glob) => this.matching(glob))[0];
  }

  text(path: string): string {
    return this.paths.includes(path) ? this.read(path) : '';
  }

  json<Shape>(path: string): Partial<Shape> {
    return (parseJson(this.text(path)) as Partial<Shape> | null | undefined) ?? {};
  }

  /** A file that does not parse counts as empty. Its own tool will name the fault. */
  toml<Shape>(path: string): Partial<Shape> {
    try {
      return parseToml(this.text(path)) as Partial<Shape>;
    } catch {
      return {};
    }
  }

  within(folder: string): ProjectFiles {
    const inside = this.paths.flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [],
    );
    return new ProjectFiles(inside, (path) => this.read(posix.join(folder, path)));
  }
}

/** How one language's part of a project is installed and tested. */
export interface Toolchain {
  /** The file that marks this kind of project. */
  file: string;
  test?: string;
  /** What the project's CI runs beside its tests. */
  checks?: string[];
  setup?: string;
  /** The files that alone decide what `setup` installs. Unset if it may also depend on the sources. */
  inputs?: string[];
  /** Patterns for what the commands write, which must not be committed with a task. */
  generates: string[];
}
