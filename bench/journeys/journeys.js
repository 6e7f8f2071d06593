// The journeys. Each step is a Greenroom phrase beside what a Playwright user would write for it.
// `NAME` stands for a text that differs from one journey to the next.

/** @typedef {[phrase: string, playwright: string]} Step */

/** @param {string} role @param {string} name */
const byRole = (role, name, within = 'page') => `${within}.getByRole('${role}', { name: \`${name}\`, exact: true })`;
/** @param {string} path @returns {Step} */
const open = (path) => [`I open "${path}"`, `await page.goto(\`${path}\`)`];
/** @param {string} name @returns {Step} */
const click = (name) => [`I click the "${name}" button`, `await ${byRole('button', name)}.click()`];
/** @param {string} name @param {string} text @returns {Step} */
const fill = (name, text) => [`I fill the "${name}" field with "${text}"`, `await ${byRole('textbox', name)}.fill(\`${text}\`)`];
/** @param {string} name @param {string} option @returns {Step} */
const select = (name, option) => [`I select "${option}" from the "${name}" field`, `await ${byRole('combobox', name)}.selectOption({ label: '${option}' })`];
/** @param {string} role @param {string} name @returns {Step} */
const see = (role, name) => [`I should see the "${name}" ${role}`, `await expect(${byRole(role, name)}).toBeVisible()`];
/** @param {string} text @returns {Step} */
const status = (text) => [`the status should contain "${text}"`, `await expect(page.getByRole('status')).toContainText('${text}')`];

const row = "page.getByRole('row').filter({ hasText: `NAME` })";

/** @type {Step[]} */
export const board = [
  open('/boards/NAME'),
  see('heading', 'Tasks'),
  click('New task'),
  fill('Title', 'NAME'),
  select('Priority', 'High'),
  click('Save'),
  ['the row containing "NAME" should contain "High"', `await expect(${row}).toContainText('High')`],
  ['I check the "Done" checkbox in the row containing "NAME"', `await ${byRole('checkbox', 'Done', row)}.check()`],
  status('1 done'),
  fill('Search', 'NAME'),
  ['I should see 1 row elements', "await expect(page.getByRole('row')).toHaveCount(1)"],
  ['I should not see "Order paper"', "await expect(page.getByText('Order paper')).toBeHidden()"],
];

/** @type {Step[]} */
export const studio = [
  open('/projects'),
  click('New project'),
  fill('Title', 'NAME'),
  click('Create'),
  see('heading', 'NAME'),
  click('New page'),
  fill('Title', 'Programme'),
  click('Create'),
  click('Add text'),
  fill('Content', 'Music and lanterns'),
  click('Save'),
  status('Saved'),
];
