import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Logger } from '../failures/log.js';

/** What the middleware learns about a request, in the order it learns it. */
export interface HttpEnv {
  Bindings: HttpBindings;
  Variables: {
    log: Logger;
    /** The client's address, as the rate limits count it. */
    address: string;
    /** The authenticated caller. */
    owner: string;
  };
}

/** One request and its response. */
export type Exchange = Context<HttpEnv>;

/** Calls back once the response has been sent in full, or its connection has closed. */
export function whenOver({ env: { outgoing } }: Exchange, callback: () => void): void {
  if (outgoing.closed) callback();
  else outgoing.once('close', callback);
}
