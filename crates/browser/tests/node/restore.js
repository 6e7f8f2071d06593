// Opens a page in the real Playwright, from a saved state, and prints its text.

import { execSync } from 'node:child_process';
import { chromium } from '@playwright/test';

const [state, url] = process.argv.slice(2);
const executablePath = execSync('command -v "${GREENROOM_CHROMIUM:-chromium-headless-shell}"', { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ storageState: JSON.parse(state) });
await page.goto(url);
await page.getByText('the database has').waitFor();
console.log(await page.innerText('body'));
await browser.close();
