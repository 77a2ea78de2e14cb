import type { ServerContext } from '@modelcontextprotocol/server';

/** Sends progress if the request has a token. Whatever does not rise is dropped, as the protocol forbids it. */
export function progressReporter({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  let last = 0;
  return ({ done = last + 1, total, message }: { done?: number; total?: number; message?: string }) => {
    if (progressToken === undefined || done <= last || mcpReq.signal.aborted) return;
    last = done;
    const params = { progressToken, progress: done, total, message };
    // A client that has gone needs no progress.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
