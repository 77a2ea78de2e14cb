import dns from 'node:dns';
import { isIP } from 'node:net';
import { vi } from 'vitest';

/**
 * Replaces this process's resolver, so that no name leads off the machine. An entry is a list of loopback addresses,
 * an error code, or a function that gives one of those, or nothing to stall. Other names are not found.
 */
export function stubResolver(names = {}) {
  const lookups = [];
  vi.spyOn(dns, 'lookup').mockImplementation((name, options, done = options) => {
    if (!isIP(name)) lookups.push(name);
    const entry = isIP(name) ? [name] : (names[name] ?? 'ENOTFOUND');
    const answer = typeof entry === 'function' ? entry() : entry;
    if (answer === undefined) return;
    if (typeof answer === 'string') return setImmediate(done, Object.assign(new Error(answer), { code: answer }));
    if (!answer.every((address) => /^127\.|^::1$/.test(address))) throw new Error(`${answer} is not loopback`);
    const all = answer.map((address) => ({ address, family: isIP(address) }));
    setImmediate(done, null, ...(options.all ? [all] : [all[0].address, all[0].family]));
  });
  return lookups;
}
