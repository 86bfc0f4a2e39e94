// The benchmark's button and its chart, which is a table so that a screen reader can read it.

import { measure } from './benchmark.js';
import { element, messageOf, say } from './dom.js';

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {object} properties */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** All bars share one scale. @param {import('./benchmark.js').Result[]} results */
function draw(results) {
  const top = Math.max(...results.flatMap(({ speeds }) => speeds.map((s) => s.megabytes)));
  const groups = results.map(({ cipher, speeds }) => {
    const group = create('tbody', {});
    group.insertRow().append(create('th', { scope: 'rowgroup', colSpan: 3, textContent: cipher }));
    for (const { library, megabytes } of speeds) {
      const bar = create('div', { className: 'bar' });
      bar.style.width = `${(100 * megabytes) / top}%`;
      const track = create('td', { className: 'track' });
      track.append(bar);
      const speed = `${Math.round(megabytes).toLocaleString('en')} MB/s`;
      const row = group.insertRow();
      row.classList.toggle('ours', library === 'fleetcipher');
      row.append(
        create('th', { scope: 'row', textContent: library }),
        track,
        create('td', { className: 'speed', textContent: speed }),
      );
    }
    return group;
  });
  element('chart').replaceChildren(...groups);
}

export function setUpChart() {
  const button = element('measure');
  button.addEventListener('click', async () => {
    // Not `disabled`, which would take the keyboard's focus away.
    if (button.getAttribute('aria-disabled')) return;
    button.setAttribute('aria-disabled', 'true');
    say('measure-status', 'Measuring…');
    try {
      const results = [];
      for await (const result of measure()) {
        results.push(result);
        draw(results);
      }
      say('measure-status', 'Done. Longer is faster.');
    } catch (error) {
      say('measure-status', `Failed: ${messageOf(error)}.`, true);
    }
    button.removeAttribute('aria-disabled');
  });
}
