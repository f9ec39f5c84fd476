import picomatch from 'picomatch';
import type { Json } from './json.js';

export type Variables = Record<string, string | undefined>;

export const INHERIT_VARIABLE = 'HOOKLINE_INHERIT_ENV';

const SYSTEM = `
  PATH HOME USER LOGNAME SHELL HOSTNAME PWD OLDPWD SHLVL _ TMPDIR TMP TEMP TZ TZDIR LANG LANGUAGE LC_* LOCALE_ARCHIVE
  TERM TERMINFO* TERM_PROGRAM* COLORTERM LS_COLORS NO_COLOR FORCE_COLOR CI MANPATH INFOPATH DO_NOT_TRACK __CF_*
  XDG_*_HOME XDG_*_DIRS XDG_RUNTIME_DIR LD_LIBRARY_PATH DYLD_*_PATH SSL_CERT_{FILE,DIR} *_CA_BUNDLE
  {HTTP,HTTPS,FTP,ALL,NO}_PROXY GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL} EMAIL GIT_CONFIG_{GLOBAL,SYSTEM,NOSYSTEM}
  GIT_{EXEC_PATH,SSL_CAINFO,SSL_CAPATH,LFS_SKIP_SMUDGE}`;

/** A family is listed by its prefix only if all of its credentials have telling names. Bundler's, for one, do not. */
const TOOLCHAINS = `
  NODE_{ENV,OPTIONS,PATH,EXTRA_CA_CERTS,USE_*,NO_WARNINGS,VERSION} NPM_CONFIG_* {YARN,PNPM,COREPACK,NVM,FNM,VOLTA,BUN}_*
  DENO_{DIR,INSTALL*,CERT} {PLAYWRIGHT,PUPPETEER}_{*_PATH,*DOWNLOAD*,CACHE_DIR} CYPRESS_CACHE_FOLDER CHROME_BIN
  PYTHON* VIRTUAL_ENV* {PIP,PIPX,PIPENV,UV,POETRY,PDM,PYENV,CONDA,MAMBA}_*
  GO{ROOT,PATH,BIN,CACHE,MODCACHE,TMPDIR,ENV,FLAGS,PROXY,NOPROXY,PRIVATE,SUMDB,NOSUMDB,TOOLCHAIN,OS,ARCH,WORK,111MODULE}
  CGO_* {CARGO,RUSTUP,RUSTC}_* RUST{C,FLAGS,DOCFLAGS,_BACKTRACE} {JAVA,JDK,GRAALVM,KOTLIN,M2}_HOME* CLASSPATH
  {JAVA,GRADLE,MAVEN,SBT}_OPTS JAVA_TOOL_OPTIONS {GRADLE,MAVEN}_{HOME,USER_HOME} SDKMAN_* ANDROID_{HOME,*_HOME,*_ROOT}
  GEM_{HOME,PATH} RUBY{LIB,OPT} RBENV_* BUNDLE_{PATH,APP_CONFIG,JOBS,WITHOUT,USER_*} COMPOSER_{HOME,CACHE_DIR}
  DOTNET_{ROOT*,CLI_*,NOLOGO} NUGET_PACKAGES {MIX,HEX}_HOME PUB_{CACHE,HOSTED_URL} FLUTTER_ROOT PERL5LIB
  CC CXX AR LD {C,CXX,CPP,LD,MAKE}FLAGS CPATH {C,CPLUS}_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_* CMAKE_* CCACHE_DIR
  SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET HOMEBREW_{PREFIX,CELLAR,REPOSITORY} {ASDF,MISE,NIX}_*
  DOCKER_{HOST,CONTEXT,BUILDKIT}`;

const isListed = picomatch(`${SYSTEM} ${TOOLCHAINS}`.trim().split(/\s+/), { nocase: true });

const CREDENTIAL_NAME =
  /TOKEN|SECRET|CREDENTIAL|PASSW|PASSPHRASE|AUTH(?!OR_)|HTTP_BASIC|NIX_CONFIG|(KEYS?|_PASS|_PWD|_PAT|_OTP|_DSN)(_|$)/i;
/** The `user:password` of a URL. A proxy's may be written with no scheme. */
const URL_USER = /(?<=:\/\/)[^\s/?#]+(?=@)|^[^\s/:]+:[^\s/]+(?=@)/g;
/** A credential in a URL's query, or among the options of a JVM. */
const CREDENTIAL_OPTION = /(?:(?<=[?&])|(?<!\S)-D)[\w.-]*(?:token|secret|password|key|sig)=[^\s&]*/gi;
/** A shorter value, or a plain word, would be masked all over ordinary output. */
const UNMISTAKABLE = /^(?![a-z]{0,11}$|\/).{8}/s;

/** `inherit` passes variables with their credentials. `withheld` names each one that was dropped or changed. */
export function taskEnvironment(all: Variables, inherit: string[]): { env: Variables; withheld: string[] } {
  const isInherited = picomatch(inherit, { nonegate: true });
  const env: Variables = {};
  for (const [name, value] of Object.entries(all)) {
    if (isInherited(name)) env[name] = value;
    else if (value !== undefined && isListed(name) && !CREDENTIAL_NAME.test(name))
      env[name] = withoutCredentials(value);
  }
  const withheld = Object.keys(all).filter((name) => env[name] !== all[name]);
  return { env, withheld: withheld.sort() };
}

export function inheritedGlobs(env: Variables): string[] {
  return env[INHERIT_VARIABLE]?.match(/[^\s,]+/g) ?? [];
}

export function credentialsIn(env: Variables): [name: string, credential: string][] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const inUrls = (value.match(URL_USER) ?? []).filter((user) => user.includes(':'));
    const passwords = inUrls.map((user) => user.slice(user.indexOf(':') + 1));
    const alone = [...(CREDENTIAL_NAME.test(name) ? [value] : []), ...passwords];
    const found = [...inUrls, ...alone.filter((each) => UNMISTAKABLE.test(each))];
    return found.map((credential): [string, string] => [name, credential]);
  });
}

export function withheldNotes(names: Json | undefined): string[] {
  if (!Array.isArray(names) || names.length === 0) return [];
  const listed = (names as string[]).join(', ');
  return [
    `Hookline withheld these variables: ${listed}. If one is needed, list it under inheritEnv in config.yaml`,
  ];
}

export function withoutCredentials(value: string): string {
  return value.replace(new RegExp(`(?:${URL_USER.source})@`, 'g'), '').replace(CREDENTIAL_OPTION, '');
}
