import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The page's policy allows no data: address.
    assetsInlineLimit: 0,
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    // "use client" means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
