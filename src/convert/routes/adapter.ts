import * as z from 'zod';
import type { ConversionOptions, Document } from '../../document/types.js';
import type { ErrorCode } from '../../failures/errors.js';

interface Reply {
  bytes: Uint8Array;
  finalUrl: string;
  contentType?: string;
  nextPageUrl?: string;
}

export interface RouteJob {
  name: string;
  /** The page that the caller named, and what the route's pattern found in it. */
  url: string;
  groups: Record<string, string | undefined>;
  /** For npm, best first. */
  registries: string[];
  options: Pick<ConversionOptions, 'links' | 'images'>;
  /** By URL, what the adapter has asked for so far. */
  replies: Record<string, Reply | ({ message: string } & FailureDetails)>;
  /** The largest reply, by which the job is queued. */
  bytes: Uint8Array;
}

interface FailureDetails {
  code?: ErrorCode;
  status?: number;
  /** The body of an error status. */
  said?: Uint8Array;
}

/** A request failed, or its reply is not what the adapter knows. */
export class RouteFailure extends Error {
  readonly details: FailureDetails;

  constructor(message: string, details: FailureDetails = {}) {
    super(message);
    this.details = details;
  }
}

/** Stops an adapter at a request that has not been made yet. It runs again from its start once the reply is there. */
export class Wanted {
  readonly request: { url: string; accept?: string };

  constructor(url: string, accept?: string) {
    this.request = { url, accept };
  }
}

/** Publishers fill these fields as they like, and an odd one must not cost the rest. */
export const optionalText = z.string().nullish().catch(undefined);

export const unexpected = () => new RouteFailure('Its reply has an unexpected shape.');

export function parseJson<Shape>(text: string, shape: z.ZodType<Shape>): Shape {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    throw unexpected();
  }
}

/** An adapter's view of the network. */
export function requestsOf({ replies }: RouteJob) {
  const requests = {
    /** How long the last reply asks us to wait before the next request. */
    backoffMs: 0,
    get(url: string, accept?: string): Reply {
      const reply = replies[url];
      if (!reply) throw new Wanted(url, accept);
      requests.backoffMs = 0;
      if ('message' in reply) throw new RouteFailure(reply.message, reply);
      return reply;
    },
    text: (url: string, accept?: string): string => new TextDecoder().decode(requests.get(url, accept).bytes),
    json: <Shape>(url: string, shape: z.ZodType<Shape>, accept = 'application/json'): Shape =>
      parseJson(requests.text(url, accept), shape),
  };
  return requests;
}

export type Requests = ReturnType<typeof requestsOf>;

/** Runs a step that the result can do without, and gives its failure in place of its value. */
export function attempt<Value>(step: () => Value): Value | RouteFailure {
  try {
    return step();
  } catch (error) {
    if (error instanceof RouteFailure) return error;
    throw error;
  }
}

export interface Adapted {
  document: Document;
  /** The request that gave the most of it. */
  sourceUrl: string;
  /** If the page has moved, or the link was a short one. */
  pageUrl?: string;
  /** If it is not the route's usual one. */
  label?: string;
}

/** Gives nothing if the page itself is as good. */
export type Adapter = (job: RouteJob, requests: Requests) => Adapted | undefined;
