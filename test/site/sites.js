import { createReader } from 'pagewell';
import { respond, startOrigin } from '../support/origin.js';
import { closedAfterTest } from '../support/reading.js';

export const html = (title, content, head = '') =>
  `<!doctype html><html lang="en"><head><title>${title} | Acme</title>${head}</head><body><main><h1>${title}</h1>${content}</main></body></html>`;

export const list = (links) =>
  `<ul>${Object.entries(links)
    .map(([href, text]) => `<li><a href="${href}">${text}</a></li>`)
    .join('')}</ul>`;

export const plain = (body) => respond('text/plain', body);

/** A page on loopback is reused only if its server says so. */
export const lasting = (page) => respond('text/html', page, { 'cache-control': 'max-age=600' });

export const QUESTION = 'how do I rotate the signing key';
export const ANSWER = 'To rotate the signing key, run acme renew twice.';
export const ANSWER_PAGE = html('Upkeep', `<h2 id="renewal">Renewal</h2><p>${ANSWER}</p>`);

/** A word of letters alone for each number, since pages that differ only in digits look like a pager's. */
export const wordFor = (number) => `topic${[...String(number)].map((digit) => 'bcdfghjklm'[digit]).join('')}`;

/** Routes for pages that answer nothing, and their titles by path. */
export function fillers(count, folder = '/docs/') {
  const words = Array.from({ length: count }, (_, index) => wordFor(index));
  return {
    routes: Object.fromEntries(words.map((word) => [`${folder}${word}.html`, html(word, `<p>All about ${word}.</p>`)])),
    links: Object.fromEntries(words.map((word) => [`${folder}${word}.html`, word])),
  };
}

const usedPorts = new Set();

/** On an origin of its own, since the reader remembers each one's robots.txt, pages and pace. */
export async function serve(routes) {
  const origin = closedAfterTest(await startOrigin(routes));
  if (usedPorts.has(origin.port)) return serve(routes);
  usedPorts.add(origin.port);
  return origin;
}

/** A site whose every other path is answered by a function of the URL. */
export async function serveAny(pageAt, routes = {}) {
  const handle = (request, response) =>
    respond('text/html', pageAt(new URL(request.url, 'http://localhost')))(request, response);
  return serve(new Proxy(routes, { get: (own, path) => own[path] ?? handle }));
}

export const pathsAsked = (origin) => origin.requests.map(({ path }) => path);

/** One reader for all the files that a process runs, so that its workers start once. They end with that process. */
export const reader = createReader({ env: {}, allowLocalFetch: true, render: 'never' });
