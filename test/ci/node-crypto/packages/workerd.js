import './node-globals.js';
import { answer } from './exchange.js';

export default { fetch: async (request) => new Response(await answer(await request.json())) };
