import { defineConfig } from "@playwright/test";
import { LAUNCH } from "./tools/host";

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  use: {
    launchOptions: LAUNCH,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 15_000,
    permissions: ["clipboard-read", "clipboard-write"],
  },
});
