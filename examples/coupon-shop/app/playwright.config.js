import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  expect: { timeout: 2000 },
  reporter: [["line"], ["junit", { outputFile: "test-results/junit.xml" }]],
  use: {
    baseURL: process.env.REHEARSE_SITE_URL,
    launchOptions: { executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() },
  },
});
