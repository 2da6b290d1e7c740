// Run from the top of the tree: eslint -c tests/eslint.config.js .
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '**/node_modules/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error' },
  },
  { files: ['src/**'], rules: { 'max-lines-per-function': ['error', 60] } },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
];
