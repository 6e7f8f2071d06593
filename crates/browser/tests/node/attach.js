// Attaches the real Playwright to a running browser, and clicks in the tab with this target id.

import { chromium } from '@playwright/test';

const [url, id] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(url);
for (const page of browser.contexts().flatMap((context) => context.pages())) {
  const session = await page.context().newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  if (targetInfo.targetId === id) await page.getByRole('button', { name: 'Publish' }).click();
}
await browser.close();
