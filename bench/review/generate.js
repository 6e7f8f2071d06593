// Writes a project of annotated tests, for timing `greenroom review`.
// Usage: node bench/review/generate.js FOLDER [FILES] [TESTS_PER_FILE]
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const [folder, files = '10000', testsPerFile = '4'] = process.argv.slice(2);
const FILES_PER_FOLDER = 50;
/** So that there are findings to report, one test in this many lacks what it should verify. */
const FAULTY = 101;

/** @typedef {{ id: number, shown: string }} Test */

/** @param {string} path @param {string} text */
function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** @param {string} marker @param {string} lane @param {string} dependency @param {number} id */
const annotations = (marker, lane, dependency, id) =>
  `AC-${id}: "A saved order is confirmed to the customer"
Behavior: the order is sent → it is stored → "Order ${id} saved" is shown
@lane: ${lane}
@dependency: ${dependency}
Primary failure mode: order ${id} is acknowledged but never stored
Proof obligation: the reply and the stored row
Verification items: "Order ${id} saved" is shown`.replaceAll(/^/gm, `${marker} `);

/** @param {Test[]} tests */
const vitest = (tests) => `import { describe, expect, it, vi } from 'vitest';
import { save } from '../../src/orders';
import { cartOf, hasRows } from '../support/orders';

vi.mock('stripe');

describe('orders', () => {${tests.map(({ id, shown }) => `
${annotations('  //', 'integration', 'Orders, Store', id)}
  it('saves order ${id}', async () => {
    const cart = cartOf({ item: 'pen', count: ${id} });
    const reply = await save(cart);
    expect(reply.message).toBe('${shown}');
    await hasRows(reply.id, 1);
  });
`).join('')}});
`;

/** @param {Test[]} tests */
const playwright = (tests) => `import { expect, test } from '@playwright/test';
${tests.map(({ id, shown }) => `
${annotations('//', 'service-integration-e2e', 'full-system', id)}
test('saves order ${id}', async ({ page }) => {
  await page.goto('/cart');
  await page.getByLabel('Count').fill('${id}');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('status')).toHaveText('${shown}');
});
`).join('')}`;

/** @param {Test[]} tests */
const pytest = (tests) => `from shop.orders import save
${tests.map(({ id, shown }) => `

${annotations('#', 'integration', 'Orders, Store', id)}
def test_saves_order_${id}(store):
    reply = save(store, {"item": "pen", "count": ${id}})
    assert reply.message == "${shown}"
    assert len(store.rows) == 1
`).join('')}`;

/** @param {Test[]} tests */
const gherkin = (tests) => `Feature: Orders
${tests.map(({ id, shown }) => `
${annotations('  #', 'fixture-e2e', 'full-ui (mocked backend)', id)}
  Scenario: Saves order ${id}
    Given I open "/cart"
    When I fill the "Count" field with "${id}"
    And I click the "Save" button
    Then I should see "${shown}"
`).join('')}`;

const KINDS = [
  { ending: '.int.test.ts', render: vitest },
  { ending: '.int.test.ts', render: vitest },
  { ending: '.service-e2e.test.js', render: playwright },
  { ending: '_int_test.py', render: pytest },
  { ending: '.fixture-e2e.feature', render: gherkin },
];

write('src/orders.ts', 'export const save = (cart: object) => store.add(cart);\n');
write('shop/orders.py', 'def save(store, cart):\n    return store.add(cart)\n');
write('tests/conftest.py', 'import pytest\n\n\n@pytest.fixture\ndef store():\n    return Store()\n');
write('tests/support/orders.ts', `import { expect } from 'vitest';
export const cartOf = (line: object) => ({ lines: [line] });
export const hasRows = async (id: string, count: number) => expect(await rows(id)).toHaveLength(count);
`);
for (let file = 0; file < Number(files); file++) {
  const tests = Array.from({ length: Number(testsPerFile) }, (_, index) => {
    const id = file * Number(testsPerFile) + index + 1;
    return { id, shown: id % FAULTY ? `Order ${id} saved` : 'Done' };
  });
  const { ending, render } = KINDS[file % KINDS.length];
  write(`tests/area${Math.floor(file / FILES_PER_FOLDER)}/orders${file}${ending}`, render(tests));
}
