import { sveltekit } from '@sveltejs/kit/vite'
import { defaultClientConditions, defaultServerConditions, defineConfig } from 'vite'

/** Resolves the workspace's packages to their TypeScript, so the app builds without building them. */
const source = 'inkwarden-source'

/** The Host header is passed on as it came, so that it still agrees with the Origin that the server checks. */
const server = { target: process.env.INKWARDEN_URL ?? 'http://127.0.0.1:4747', changeOrigin: false }

export default defineConfig({
  plugins: [sveltekit()],
  resolve: { conditions: [source, ...defaultClientConditions] },
  ssr: { resolve: { conditions: [source, ...defaultServerConditions] } },
  build: {
    // The page policy allows no `data:` fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_500,
    license: { fileName: 'licenses.md' },
  },
  server: {
    proxy: {
      '/api': server,
      '/mcp': server,
      '/transcript': server,
      '/.well-known': server,
      '/ws': { ...server, ws: true },
    },
  },
})
