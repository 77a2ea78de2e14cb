import { fromText } from '../decode.js';
import { convertNotebook } from '../notebook/cells.js';
import { parseNotebook } from '../notebook/schema.js';
import { convertText } from '../text.js';

export const convert = fromText((text, job, { pathLanguage, mediaType }) => {
  const { options, lines } = job;
  if (lines) return convertText(text, 'json', lines);
  const asJson = () => ({ ...convertText(text, 'json'), syntax: 'json' as const });
  if (options.mode === 'full') return asJson();
  const notebook = parseNotebook(text);
  if (typeof notebook !== 'string') return convertNotebook(notebook, job);
  const document = asJson();
  const isNamedOne = pathLanguage === 'ipynb' || mediaType.includes('ipynb');
  if (isNamedOne) document.warnings.push(`The notebook is given as it was written, since ${notebook}.`);
  return document;
});
