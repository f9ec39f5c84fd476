import { withoutCredentials } from '#contracts/task-environment';
import type { Variables } from '#contracts/task-environment';

export const PUBLIC_REGISTRIES = `
  registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com nodejs.org jsr.io npm.jsr.io
  pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com
  crates.io index.crates.io static.crates.io static.rust-lang.org proxy.golang.org sum.golang.org
  repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org
  rubygems.org index.rubygems.org api.nuget.org packagist.org repo.packagist.org repo.hex.pm builds.hex.pm pub.dev`
  .trim()
  .split(/\s+/);

const NAMES_REGISTRY =
  /REGISTRY|REGISTRIES_.*_INDEX|INDEX_URL|^UV_(DEFAULT_)?INDEX$|^GOPROXY$|MIRROR|HOSTED_URL|_DIST_SERVER$/i;
/** A setting that holds a credential, or says that one must be sent, or names a proxy that only Hookline can reach. */
const PRIVATE_SETTING = /^[^=\s]*(auth|token|passw|secret|credential|username|key|proxy)[\w."'-]*\s*[=:\s]/i;
const COMMENT = /^[#;]/;

/** A tool's settings file, in any of the formats that have one setting a line. */
export function settingsWithoutCredentials(text: string): string {
  let isInSecret = false;
  const kept = text.split(/\r?\n/).filter((line) => {
    const setting = line.trim();
    const wasInSecret = isInSecret || setting.includes('-----BEGIN');
    isInSecret = wasInSecret && !setting.includes('-----END');
    // A scope or a host, such as `@auth0:registry` or `//keys.example.com/:_authToken`, is no part of a setting's name.
    const unscoped = setting.replace(/^["']?(@[^:\s]+|\/\/\S*?\/):/, '');
    const isHeading = /^\[.*\]$|:$/.test(setting);
    return !wasInSecret && !COMMENT.test(setting) && (isHeading || !PRIVATE_SETTING.test(unscoped));
  });
  return withoutCredentials(kept.join('\n'));
}

export function urlsIn(text: string): string[] {
  return text.match(/https?:\/\/[^\s"',|]+/g) ?? [];
}

export function registriesIn(env: Variables): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    NAMES_REGISTRY.test(name) ? urlsIn(value) : [],
  );
}
