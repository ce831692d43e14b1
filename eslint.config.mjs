import js from '@eslint/js'
import globals from 'globals'

const viewer = 'cmd/memfs/internal/viewer/**/*.{js,mjs}'

export default [
  { ignores: ['dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: [viewer], languageOptions: { globals: globals.nodeBuiltin } },
  { files: [viewer], languageOptions: { globals: globals.browser } },
]
