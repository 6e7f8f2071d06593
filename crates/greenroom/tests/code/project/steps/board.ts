import { readFileSync } from 'node:fs';
import { Given, Then, When } from 'greenroom';
import { Board } from '../support/board';

Given('code opens {string}', async ({ page, expect }, path: string) => {
  await page.goto(path);
  await expect(page).toHaveURL(path);
});

When('I draw a line {int} pixels long', ({ page }, length: number) => new Board(page).draw(length));

When('code presses {string}', async ({ page }, name: string) => {
  await new Board(page).press(name);
});

When('code accepts dialogs once', ({ page }) => void page.once('dialog', (dialog) => dialog.accept()));

Then('code sees {string}', async ({ page, expect }, text: string) => {
  await expect(page.getByRole('status')).toHaveText(text);
});

Then('code forgets to wait for {string}', ({ page, expect }, text: string) => {
  void expect(page.getByRole('status')).toHaveText(text, { timeout: 30_000 });
});

Then('code finds {int} tab(s), and is at {string}', async ({ context, page, expect }, count: number, path: string) => {
  await expect.poll(() => context.pages().length).toBe(count);
  await expect(page).toHaveURL(path);
});

Then(/^code finds (a|no) session cookie$/, async ({ context, expect }, which: string) => {
  expect((await context.cookies()).some(({ name }) => name === 'session')).toBe(which === 'a');
});

When('code opens tabs', async ({ context, page, expect }) => {
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByRole('link', { name: 'Other' }).click()]);
  await expect(popup).toHaveURL('/other');
  const second = await context.newPage();
  await second.goto('/');
  expect(await second.evaluate('document.cookie')).toContain('csrf=');
});

When('code downloads the rows', async ({ page, vars }) => {
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'Export' }).click()]);
  vars.rows = readFileSync(await download.path(), 'utf8');
});

When('code enters the key', async ({ page }) => {
  await page.getByLabel('Key').fill('filled-in');
  await page.getByLabel('Key').clear();
  await page.getByLabel('Key').pressSequentially('typed-in');
  await page.keyboard.press('Enter');
  await page.getByLabel('Key').clear();
  throw new Error('neither filled-in nor typed-in will do');
});

Given('code never answers {string}', ({ page }, path: string) => page.route(path, () => {}));

When('code posts beside the page', ({ page }) => page.request.post('/api/echo'));
