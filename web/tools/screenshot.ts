import { chromium } from "@playwright/test";
import { LAUNCH, serveSite } from "./host";

const site = await serveSite();
const browser = await chromium.launch(LAUNCH);
try {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  await page.goto(`${site.address}#sample=first-kernel&select=prologue:0&v=1`);
  await page.locator(".cause").first().waitFor();
  await page.screenshot({ path: "../docs/screenshot.png" });
} finally {
  await browser.close();
  site.close();
}
