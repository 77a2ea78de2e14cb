import { describe, expect, it } from 'vitest';
import { loadSettings } from '../src/settings/load.js';
import { READER_SETTINGS } from '../src/settings/reader.js';

const load = (env, overrides) => loadSettings(READER_SETTINGS, env, overrides);

describe('settings', () => {
  it.each(['1', 'true', 'YES', ' On '])('reads %j as true', (word) => {
    expect(load({ ALLOW_LOCAL_FETCH: word }).allowLocalFetch).toBe(true);
  });

  it.each(['', '  ', `\${user_config.timeout}`])('counts %j as unset', (value) => {
    expect(load({ PAGEWELL_FETCH_TIMEOUT_MS: value }).fetchTimeoutMs).toBe(30_000);
    expect(load({ PAGEWELL_FETCH_TIMEOUT_MS: value, FETCH_TIMEOUT_MS: '7' }).fetchTimeoutMs).toBe(7);
  });

  it('answers to a bare name only where fetch-url-mcp has it', () => {
    const settings = load({ OUTPUT_DIR: '/stray', CACHE_TTL_S: '1', USER_AGENT: 'mine' });
    expect(settings).toMatchObject({ outputDir: undefined, cacheTtlS: 300, userAgent: 'mine' });
  });

  it('prefers an option, then the prefixed name, then lower-case proxy variables', () => {
    const env = { USER_AGENT: 'bare', PAGEWELL_USER_AGENT: 'prefixed', http_proxy: 'lower:1', HTTP_PROXY: 'upper:1' };
    expect(load(env)).toMatchObject({ userAgent: 'prefixed', httpProxy: 'lower:1' });
    expect(load(env, { userAgent: 'option' }).userAgent).toBe('option');
  });

  it('clamps the body limit', () => {
    expect(['0', '10', '900'].map((value) => load({ WEB2MD_MAX_BODY_MB: value }).maxBodyMb)).toEqual([1, 10, 50]);
  });

  it.each([
    ['FETCH_TIMEOUT_MS', '30s', 'whole number'],
    ['PAGEWELL_RESPECT_ROBOTS_TXT', 'maybe', 'true or false'],
    ['TRANSFORM_WORKER_MODE', 'fibers', 'process, threads'],
    ['PAGEWELL_OUTPUT_DIR', 'out', 'absolute path'],
  ])('names a bad %s', (name, value, expected) => {
    expect(() => load({ [name]: value })).toThrow(new RegExp(`^${name} is "${value}": .*${expected}`));
  });

  it('names an unknown option', () => {
    expect(() => load({}, { alowLocalFetch: true })).toThrow('"alowLocalFetch"');
  });
});
