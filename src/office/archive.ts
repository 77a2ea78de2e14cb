import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import AdmZip from 'adm-zip';
import { decodeBuffer } from 'encoding-sniffer';
import { quote } from '../text/quote.js';
import { broken, encrypted, tooLarge } from './errors.js';
import type { Drawn, Reading } from './reading.js';
import { attributesOfAll, element, parseXml, type Streamed } from './xml.js';

const MB = 2 ** 20;
const MAX_PARTS = 50_000;
/** Real XML deflates by up to about 100 to 1. Small parts are harmless at any ratio. */
const SUSPECT = { bytes: 16 * MB, ratio: 300 };

/** A part of a ZIP file, whose names ignore case, or an outside address. Without a name, it is the whole file. */
export class Part {
  readonly name: string;
  readonly reading: Reading;
  private readonly entries: Map<string, AdmZip.IZipEntry>;
  private listed: Map<string | undefined, { kind: string; target: Part }> | undefined;

  constructor(name: string, entries: Part['entries'], reading: Reading) {
    this.name = name;
    this.entries = entries;
    this.reading = reading;
  }

  get exists(): boolean {
    return this.entries.has(this.name.toLowerCase());
  }

  /** By a URL, which may be relative to this part. */
  at(reference = '', isAddress = /^(?:https?:|$)/i.test(reference)): Part {
    const path = posix.resolve('/', posix.dirname(this.name), percentDecode(reference)).slice(1);
    return new Part(isAddress ? reference : path, this.entries, this.reading);
  }

  /** All inflating happens here. */
  bytes(): Buffer | undefined {
    const entry = this.entries.get(this.name.toLowerCase());
    if (!entry) return undefined;
    const [{ size, compressedSize }, { inflated }] = [entry.header, this.reading];
    const bomb = (how: string) => tooLarge(`has a part that inflates ${how}, as a zip bomb does`);
    inflated.bytes += size;
    if (size > SUSPECT.bytes && size > compressedSize * SUSPECT.ratio)
      throw bomb(`to ${Math.round(size / MB)} MB, over ${SUSPECT.ratio} times its size`);
    if (inflated.bytes > inflated.limitMb * MB) {
      throw tooLarge(
        `inflates past the limit of ${inflated.limitMb} MB, a quarter of TRANSFORM_WORKER_MAX_OLD_GENERATION_MB`,
      );
    }
    try {
      return entry.getData();
    } catch (cause) {
      if (cause instanceof RangeError) throw bomb('past its declared size');
      throw broken(`damaged in its part ${quote(this.name)}`, cause);
    }
  }

  get reader() {
    return this.exists ? () => this.bytes() : undefined;
  }

  picture(description?: string): Drawn {
    if (/^https?:/i.test(this.name)) return element('img', [], { src: this.name, alt: description });
    return { description, read: this.reader };
  }

  text(): string {
    return decodeBuffer(this.bytes() ?? Buffer.alloc(0), { defaultEncoding: 'utf-8' });
  }

  xml(streamed?: Streamed) {
    const { top, isCut } = parseXml(this.text(), streamed);
    if (isCut) this.reading.warnings.add(`The part ${quote(this.name)} is cut short, so its end is missing.`);
    return top;
  }

  /** Office Open XML's, by id. `kind` is the last word of the type. */
  get relationships() {
    this.listed ??= new Map(
      attributesOfAll(this.at(`_rels/${encodeURIComponent(posix.basename(this.name))}.rels`).xml(), 'Relationship').map(
        ({ Id = '', Type = '', Target = '', TargetMode }) => [
          Id,
          { kind: posix.basename(Type), target: this.at(Target, TargetMode === 'External' || Target[0] === '#') },
        ],
      ),
    );
    return this.listed;
  }

  target(id: string | undefined): Part {
    return this.relationships.get(id)?.target ?? this.at();
  }

  related(...kinds: string[]): Part[] {
    return [...this.relationships.values()].flatMap(({ kind, target }) => (kinds.includes(kind) ? target : []));
  }

  relatedXml(kind: string) {
    return this.related(kind)[0]?.xml();
  }
}

function entriesOf(bytes: Buffer): AdmZip.IZipEntry[] {
  try {
    const zip = new AdmZip(bytes);
    if (zip.getEntryCount() <= MAX_PARTS) return zip.getEntries();
  } catch (cause) {
    throw broken('cut short or damaged: its ZIP directory, which comes last, cannot be read', cause);
  }
  throw tooLarge(`has over ${MAX_PARTS} parts`);
}

export function openArchive(bytes: Buffer, reading: Reading): Part {
  const entries = entriesOf(bytes);
  if (entries.some(({ header }) => header.flags & 1)) throw encrypted();
  const nameOf = (entry: AdmZip.IZipEntry) => entry.entryName.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();
  return new Part('', new Map(entries.map((entry) => [nameOf(entry), entry])), reading);
}
