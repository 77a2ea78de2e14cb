import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Picture } from '../document/types.js';
import { slugOf } from '../reader/saved/slug.js';
import { variantOf } from '../reader/variant.js';
import { cannotWrite } from './files.js';
import { usageError } from './terminal.js';

export const extensionOf = ({ mediaType }: Pick<Picture, 'mediaType'>) =>
  `.${mediaType.replace('image/', '').replace('jpeg', 'jpg')}`;

/** `output` itself for one picture, numbered for several. Without it, a name in the current folder from the URL and place. */
function pathOf(picture: Picture, number: number | undefined, url: string, output: string | undefined): string {
  if (output === undefined) {
    const place = picture.place.replace(/[^a-z\d]+/gi, '-').slice(0, 40);
    return `${slugOf(url, variantOf({}))}.${place}${number ? `-${number}` : ''}${extensionOf(picture)}`;
  }
  return number
    ? `${output.slice(0, output.length - extname(output).length)}-${number}${extensionOf(picture)}`
    : output;
}

/** Gives the pictures with each one's `path` in place of its bytes. */
export function writePictures(pictures: Picture[], url: string, output: string | undefined) {
  if (output === '-') throw usageError('An image goes to a file. Name one with -o.');
  return Promise.all(
    pictures.map(async (picture, index) => {
      const path = pathOf(picture, pictures.length > 1 ? index + 1 : undefined, url, output);
      const { bytes, ...facts } = picture;
      await writeFile(path, bytes).catch(cannotWrite(path));
      return { ...facts, path };
    }),
  );
}
