// Prints where Greenroom and Playwright's getByRole differ: node compare.js DEBUGGING_URL ROLES ENTRY
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';

const [url, roles, entry] = process.argv.slice(2);

async function addBundle(page, path) {
  const { outputFiles } = await build({ entryPoints: [path], bundle: true, write: false, outdir: 'out', jsx: 'automatic', loader: { '.ttf': 'dataurl' }, logLevel: 'error' });
  for (const { path, text: content } of outputFiles.reverse()) {
    await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
  }
}

/** Those that only one of the two finds, and the name of each that both find. */
function split(theirs, role) {
  const ours = window.ours(role);
  const shown = (element) => `<${element.localName}${element.classList.length ? ` .${element.classList[0]}` : ''}>`;
  return {
    lines: [
      ...theirs.filter((one) => !ours.has(one)).map((one) => `only Playwright has the ${role} ${shown(one)}`),
      ...[...ours.keys()].filter((one) => !theirs.includes(one)).map((one) => `only Greenroom has the ${role} ${shown(one)}`),
    ],
    names: theirs.filter((one) => ours.has(one)).map((one) => ours.get(one)),
  };
}

let compared = 0;
const differences = new Set();

async function compare(page) {
  await page.waitForFunction(() => document.getAnimations().every((one) => one.playState !== 'running' || one.effect.getTiming().iterations === Infinity));
  for (const role of roles.split(' ')) {
    const { lines, names } = await page.getByRole(role).evaluateAll(split, role);
    lines.forEach((line) => differences.add(line));
    compared += names.length;
    for (const name of new Set(names)) {
      const theirs = await page.getByRole(role, { name: name || /^$/, exact: true }).evaluateAll(split, role);
      const count = (list) => list.filter((one) => one === name).length;
      if (count(theirs.names) !== count(names)) differences.add(`only Greenroom calls a ${role} "${name}"`);
    }
  }
}

const browser = await chromium.connectOverCDP(url);
const page = await browser.newPage();
await page.setContent('<!doctype html><div id="host" style="min-height: 200px"></div><script>window.showModel = () => {}</script>');
await addBundle(page, entry);
await addBundle(page, fileURLToPath(new URL('ours.js', import.meta.url)));
await page.locator('#host *').first().waitFor({ state: 'attached' });
await compare(page);
for (const [opener, role] of entry.endsWith('.jsx') ? [['Options', 'menuitem'], ['Open', 'dialog']] : []) {
  await page.getByRole('button', { name: new RegExp(`^${opener}( ?4)?$`) }).last().click();
  await page.getByRole(role).first().waitFor();
  await compare(page);
  await page.keyboard.press('Escape');
  await page.getByRole(role).first().waitFor({ state: 'hidden' });
}
await browser.close();
console.log(JSON.stringify({ compared, differences: [...differences] }));
