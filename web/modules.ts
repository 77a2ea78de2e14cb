import { ReadFailure } from './api.js';

interface Modules {
  math: typeof import('./math.js');
  parsers: typeof import('./parsers.js');
  search: typeof import('./search.js');
}

/** A browser remembers that an address failed to load, so each new try needs another. */
const failedLoads: Partial<Record<keyof Modules, number>> = {};

/** Loads one of the scripts that only some documents or queries need. */
export function loadModule<Name extends keyof Modules>(name: Name): Promise<Modules[Name]> {
  const failures = failedLoads[name] ?? 0;
  const address = `./${name}.js${failures ? `?try=${failures}` : ''}`;
  return import(address).catch(() => {
    failedLoads[name] = failures + 1;
    throw new ReadFailure('NO_SERVER');
  });
}
