import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/target/", "**/dist/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  // Playwright reads what a fixture needs from its first parameter, which must be a pattern even when empty.
  { files: ["**/*.ts"], rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
  { files: ["examples/receipts/app/*.js", "examples/coupon-shop/app/*.js"], languageOptions: { globals: globals.node } },
  { files: ["bench/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["results-service/**/*.js", "examples/*/app/public/*.js"],
    languageOptions: {
      globals: { ...globals.browser, preact: false, preactHooks: false, htm: false, uPlot: false },
    },
    rules: {
      // Users' text stays text.
      "no-restricted-syntax": [
        "error",
        "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
        "TemplateElement[value.raw=/dangerouslySetInnerHTML/]",
      ],
    },
  },
];
