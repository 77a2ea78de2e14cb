import { chardet } from 'jschardet';

/** The encodings that systems save text in, by the detector's names, each with its label in the Encoding Standard. */
const LABELS: Record<string, string> = {
  'utf-8': 'utf-8',
  cp874: 'windows-874',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
  big5hkscs: 'big5',
  euc_jis_2004: 'euc-jp',
  gb18030: 'gb18030',
  'iso8859-2': 'iso-8859-2',
  'koi8-r': 'koi8-r',
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((digit) => [`cp125${digit}`, `windows-125${digit}`])),
};

/** For bytes that declare no encoding. */
export function detectEncoding(bytes: Uint8Array): string {
  const options = { includeEncodings: Object.keys(LABELS), compatNames: false, maxBytes: bytes.length || 1 };
  return LABELS[chardet.detect(bytes, options).encoding ?? ''] ?? 'utf-8';
}
