/**
 * The packages whose code is copied into dist/, each with its reason. Any other that ships belongs in `dependencies`,
 * where `npm audit` and scanners see it. docs/benchmarks.md says what counts.
 */
export const BUNDLED = {
  '@modelcontextprotocol/server': 'start-up',
  commander: 'start-up',
  'encoding-sniffer': 'start-up',
  htmlparser2: 'start-up',
  'ipaddr.js': 'start-up',
  'js-yaml': 'start-up',
  zod: 'start-up',
  '@orama/stemmers': 'size',
  '@orama/stopwords': 'size',
  // Installing it would also bring a native addon with an install script.
  bullmq: 'size',
  '@cf-wasm/photon': 'size',
  '@embedpdf/pdfium': 'size',
  cborg: 'size',
  jschardet: 'size',
  numfmt: 'size',
  'pdfjs-dist': 'size',
  'playwright-core': 'size',
  pngjs: 'size',
  'postal-mime': 'size',
  'tough-cookie': 'size',
  dompurify: 'web page',
  'markdown-it-footnote': 'web page',
  temml: 'web page',
};
