import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createReader } from 'pagewell';
import { onTestFinished } from 'vitest';

/** Closes a server, reader or renderer when the running test ends. */
export function closedAfterTest(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

/** A reader for one test, which ignores the environment and may reach loopback unless told otherwise. */
export const openReader = (options = {}) =>
  closedAfterTest(
    createReader({ env: {}, ...(!options.env?.ALLOW_LOCAL_FETCH && { allowLocalFetch: true }), ...options }),
  );

/** The error of a call that must fail. */
export const failureOf = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`Expected a failure, but got ${JSON.stringify(result).slice(0, 500)}`)),
    (error) => error,
  );

export const pageSaying = (words) => `<!doctype html><title>Page</title><p>${words}</p>`;

export const redirectTo =
  (location, status = 302, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, { location, ...headers }).end();

export const answerWith =
  (status, headers = {}, body = '') =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);

/** A file for PAGEWELL_FETCH_HEADERS_FILE that lasts for one test. */
export function headersFile(content) {
  const folder = mkdtempSync(join(tmpdir(), 'pagewell-logins-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'headers.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}
