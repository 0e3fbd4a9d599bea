import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist/", "tests/fixtures/"] },
  js.configs.recommended,
  {
    // Tests and benchmarks hold functions that run in a page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" },
  },
  {
    files: ["js/**/*.ts", "demo/**/*.ts", "wasm/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Lit binds the listeners in a template to their element.
      "@typescript-eslint/unbound-method": "off",
    },
  },
  { files: ["examples/**/*.ts", "tests/**/*.ts"], extends: [typescript.configs.recommended] },
);
