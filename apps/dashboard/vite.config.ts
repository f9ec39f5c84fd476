import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  base: '/dashboard/',
  resolve: { conditions: ['hookline-source', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/apps/dashboard',
    emptyOutDir: true,
    // The content security policy allows no `data:` URL.
    assetsInlineLimit: 0,
    // Libraries mark themselves for React's server rendering, which is not used.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: 'licences.md' },
  },
  // For `npx vite apps/dashboard`, beside a running `hookline up`.
  server: { proxy: { '/v1': 'http://127.0.0.1:7433' } },
});
