import type { Page } from 'playwright-core';

const options = (...labels: string[]): string =>
  labels.map((label) => `<div role="option" id="${label}-@">${label}</div>`).join('');
const list = (id: string, extra: string, labels: string[]): string =>
  `<div role="listbox" id="${id}-list" ${extra}>${options(...labels).replaceAll('@', id)}</div>`;
const TOWNS = ['Leeds', 'York', 'Hull'];

/**
 * A form with no native menu or checkbox. From is named by its value, and closes as the button
 * comes up. To is worked by keys. Part is searched. Depot is always open, and has the same towns.
 */
export const DRAWN_CONTROLS = `<title>Parts</title>
  <div><b id="depot-label">Depot</b>${list('depot', 'aria-labelledby="depot-label"', TOWNS)}</div>
  <div><b id="from-label">From</b>
    <button id="from" aria-haspopup="listbox" aria-expanded="false" aria-labelledby="from-label from">None</button></div>
  <div><b id="to-label">To</b>
    <div id="to" role="combobox" tabindex="0" aria-expanded="false" aria-controls="to-list" aria-labelledby="to-label">None</div>
    ${list('to', 'hidden', TOWNS)}</div>
  <div><input id="part" role="combobox" aria-label="Part" aria-expanded="false" aria-controls="part-list">
    ${list('part', 'hidden', ['Nut', 'Washer', 'Bolt cutter'])}</div>
  <div id="urgent" role="switch" tabindex="0" aria-checked="false" onclick="ariaChecked = ariaChecked === 'false'">Urgent</div>
  <div role="radiogroup" aria-label="Size" onclick="event.target.ariaChecked = true; chosen.size = event.target.innerText">
    <span role="radio" aria-checked="false">Small</span> <span role="radio" aria-checked="false">Large</span></div>
  <a href="/found" onclick="href += '?' + [chosen.from, chosen.to, chosen.part, chosen.depot, urgent.ariaChecked, chosen.size]">Show</a>
  ${list('from', 'hidden', TOWNS)}
  <script>
    const chosen = {};
    for (const id of ['from', 'to', 'part', 'depot']) {
      const [menu, list] = [id, id + '-list'].map((each) => document.getElementById(each));
      const show = (open) => menu && ([list.hidden, menu.ariaExpanded] = [!open, open]);
      const choose = ({ innerText }) => {
        chosen[id] = innerText;
        if (menu) menu[id === 'part' ? 'value' : 'innerText'] = innerText;
        show(false);
      };
      list.addEventListener(id === 'from' ? 'pointerup' : 'click', ({ target }) => choose(target));
      menu?.addEventListener('click', () => show(list.hidden));
      menu?.addEventListener('input', () => {
        for (const option of list.children) option.hidden = !option.textContent.startsWith(menu.value);
        show(true);
      });
      menu?.addEventListener('keydown', ({ key }) => {
        if (key === 'ArrowDown') show(true), menu.setAttribute('aria-activedescendant', list.children[1].id);
        if (key === 'Enter') choose(list.children[1]);
      });
    }
  </script>`;

export async function fillDrawnControls(page: Page): Promise<void> {
  await page.click('#from');
  await page.click('#Hull-from');
  await page.click('#from');
  await page.click('#Leeds-from');
  await page.press('#to', 'ArrowDown');
  await page.keyboard.press('Enter');
  await page.click('#part');
  await page.keyboard.type('Nu');
  await page.click('#Nut-part');
  await page.click('#Hull-depot');
  await page.click('#urgent');
  await page.getByText('Large').click();
  await page.getByText('Show').click();
  await page.waitForURL(/found/);
}
