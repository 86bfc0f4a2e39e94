import './node-globals.js';
import { answer } from './exchange.js';
import { report } from './tokens.js';

export default {
  async fetch(request) {
    const given = await request.json();
    if (request.url.endsWith('/tokens')) return Response.json(report(given));
    return new Response(await answer(given));
  },
};
