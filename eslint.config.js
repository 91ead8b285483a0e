import js from '@eslint/js'
import svelte from 'eslint-plugin-svelte'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

/** The server's folders, outermost first. A folder may import only from the rows below its own. */
const layers = [
  ['cli'],
  ['http', 'mcp', 'collab'],
  ['runs', 'oauth', 'transfer'],
  ['tools', 'models'],
  ['authority'],
  ['ledger', 'accounts'],
  ['text'],
  ['story', 'db'],
]

const forbid = (files, regex, message, allowTypeImports = false) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message, allowTypeImports }] }] },
})

const serverLayers = layers.flatMap((row, depth) =>
  row.flatMap((folder) => {
    const above = layers
      .slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder)
    if (above.length === 0) return []
    const files = [`packages/agent-server/src/${folder}/**`]
    return forbid(
      files,
      `^(\\.\\./)+(${above.join('|')})/`,
      'Imports point inwards: see docs/architecture.md.',
    )
  }),
)

export default defineConfig(
  { ignores: ['**/dist', '**/.svelte-kit', '**/build'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['packages/*/src/**/*.ts', 'app/src/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  forbid(
    ['packages/protocol/src/**'],
    '^(node:|@inkwarden/)',
    'The protocol does no I/O and imports nothing of ours.',
  ),
  forbid(['packages/protocol/src/run/**'], '^[^.]|^\\.\\./', 'protocol/run has no dependencies.'),
  forbid(
    ['packages/agent-client/src/**'],
    '^(node:|@inkwarden/(?!protocol/run$))',
    'The loop runs in a tab and knows nothing of stories.',
  ),
  forbid(
    ['packages/agent-client/src/api/**', 'packages/agent-client/src/svelte/server-*'],
    '^(node:|@inkwarden/(?!protocol/run$))',
    'The API client takes only types from the protocol, which keeps zod out of a page.',
    true,
  ),
  forbid(['examples/**'], '/(packages|app|dist)/', 'Examples use only the public entries.'),
  forbid(['app/src/**'], '^@inkwarden/agent-server', 'The app reaches the server only over HTTP.'),
  serverLayers,
)
