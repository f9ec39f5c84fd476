import { expect, it } from '@jest/globals';
import { credentialsIn, taskEnvironment } from './task-environment.js';

it.each([
  'PATH',
  'LC_TIME',
  'https_proxy',
  'npm_config_registry',
  'GOFLAGS',
  'CARGO_HOME',
  'GIT_AUTHOR_NAME',
  'PWD',
])('keeps %s', (name) => {
  expect(taskEnvironment({ [name]: 'a' }, [])).toEqual({ env: { [name]: 'a' }, withheld: [] });
});

it.each([
  ...[
    'GH_TOKEN',
    'PGPASSWORD',
    'KUBECONFIG',
    'GIT_ASKPASS',
    'GIT_CONFIG_VALUE_0',
    'GOOGLE_APPLICATION_CREDENTIALS',
  ],
  ...[
    'npm_config__auth',
    'npm_config_//host/:_authToken',
    'YARN_NPM_AUTH_IDENT',
    'CARGO_REGISTRIES_OWN_TOKEN',
  ],
  ...['UV_PUBLISH_PASSWORD', 'POETRY_HTTP_BASIC_OWN_USERNAME', 'BUNDLE_GEMS__EXAMPLE__COM', 'MISE_AGE_KEY'],
])('withholds %s', (name) => {
  expect(taskEnvironment({ [name]: 'a' }, [])).toEqual({ env: {}, withheld: [name] });
});

it.each([
  ['HTTPS_PROXY', 'http://me:p@ss@proxy:3128', 'http://proxy:3128'],
  ['http_proxy', 'me:pass@proxy:3128', 'proxy:3128'],
  [
    'GOPROXY',
    'https://token@a.test,https://me:pass@b.test/go,direct',
    'https://a.test,https://b.test/go,direct',
  ],
  ['npm_config_registry', 'https://a.test/@shop?token=abc', 'https://a.test/@shop?'],
  ['MAVEN_OPTS', '-Xmx1g -Dhttp.proxyPassword=abc -Da=b', '-Xmx1g  -Da=b'],
])('takes the credential out of %s, unless it is inherited', (name, value, plain) => {
  expect(taskEnvironment({ [name]: value }, [])).toEqual({ env: { [name]: plain }, withheld: [name] });
  expect(taskEnvironment({ [name]: value }, ['A', `${name.slice(0, 3)}*`]).env).toEqual({ [name]: value });
});

it('recognises credentials, but no value that ordinary output would have', () => {
  const env = {
    SHOP_KEY: 'sk-1234567',
    DATABASE_URL: 'postgres://shop:postgres@db/shop',
    DB_PASSWORD: 'postgres',
    SSH_AUTH_SOCK: '/run/agent.1234',
    MAX_THINKING_TOKENS: '8000',
    SHOP_MODE: 'integration-1',
  };
  expect(credentialsIn(env)).toEqual([
    ['SHOP_KEY', 'sk-1234567'],
    ['DATABASE_URL', 'shop:postgres'],
  ]);
});
