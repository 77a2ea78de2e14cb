export type { Document, Heading, Link, Metadata, Source } from './document/types.js';
export { type ErrorCode, PagewellError } from './errors.js';
