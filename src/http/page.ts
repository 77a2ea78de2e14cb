import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { etag } from 'hono/etag';

const ASSETS = {
  'text/html; charset=utf-8': ['index.html'],
  'text/javascript; charset=utf-8': ['app.js', 'math.js', 'parsers.js', 'search.js'],
  'text/css; charset=utf-8': ['app.css'],
  'image/svg+xml': ['icon.svg'],
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  // A policy cannot be widened once the page has loaded. The page makes no image element until its user asks.
  "img-src 'self' data: https: http:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  'trusted-types dompurify',
].join('; ');

const HEADERS = {
  'cache-control': 'no-cache',
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
};

/** The web page's files. They hold no data, so they need no authentication. */
export function pageRoutes(): Hono {
  const routes = new Hono();
  for (const [type, files] of Object.entries(ASSETS)) {
    for (const file of files) {
      routes.get(`/${file.replace('index.html', '')}`, etag(), async (context) => {
        // All bundled code lies flat in dist/.
        const body = await readFile(new URL(`./web/${file}`, import.meta.url), 'utf8');
        return context.body(body, 200, { ...HEADERS, 'content-type': type });
      });
    }
  }
  return routes;
}
