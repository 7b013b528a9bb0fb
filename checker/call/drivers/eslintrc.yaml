root: true
extends: eslint:recommended
env: {node: true, es2020: true}
parserOptions: {ecmaVersion: 2020}
globals: {globalThis: readonly}
rules:
  eqeqeq: error
  max-len: [error, 120]
  no-shadow: error
  no-var: error
  prefer-const: error
  semi: error
