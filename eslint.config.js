// Lints all of the repository's JavaScript. Each tsconfig.json says which globals its source may use.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', '.venv/', '**/dist/', '**/greenroom-results/', '**/.greenroom/'] },
  js.configs.recommended,
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' },
  },
];
