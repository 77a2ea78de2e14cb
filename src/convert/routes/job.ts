import { limitHeadings } from '../limits.js';
import { type Adapted, type Adapter, RouteFailure, type RouteJob, requestsOf, Wanted } from './adapter.js';
import { apple } from './apple.js';
import { crates } from './crates.js';
import { github } from './github.js';
import { npm } from './npm.js';
import { pypi } from './pypi.js';
import { reddit } from './reddit.js';
import { stackExchange } from './stack-exchange.js';

const ADAPTERS: Record<string, Adapter> = { 'stack-exchange': stackExchange, github, reddit, npm, pypi, crates, apple };

type Step = { backoffMs?: number } & (
  | (Adapted & { pageUrl: string })
  | { document?: undefined; wanted?: Wanted['request']; failure?: { message: string; status?: number } }
);

/** Runs an adapter as far as the replies so far take it. */
export function runRouteJob(job: RouteJob): Step {
  const requests = requestsOf(job);
  try {
    const adapted = ADAPTERS[job.name]?.(job, requests);
    if (!adapted) return {};
    limitHeadings(adapted.document);
    return { ...adapted, pageUrl: adapted.pageUrl ?? job.url, backoffMs: requests.backoffMs };
  } catch (error) {
    const { backoffMs } = requests;
    if (error instanceof Wanted) return { wanted: error.request, backoffMs };
    if (error instanceof RouteFailure)
      return { failure: { message: error.message, status: error.details.status }, backoffMs };
    throw error;
  }
}
