import { engine } from 'fleetcipher';
import { setUpChart } from './chart.js';
import { element } from './dom.js';
import { setUpForm } from './form.js';

const { name, isa } = engine();
element('engine').textContent = `Engine: ${name} (${isa}).`;
setUpForm();
setUpChart();
