import { becomeText } from '../../tree/edit.js';
import type { Survey } from './survey.js';

/**
 * Cloudflare masks whatever looks like an email address, `package@1.2.3` included, and a script restores it. The first
 * byte is a key that the others are XORed with.
 */
export function decodeAddresses({ found }: Survey): void {
  for (const element of found.maskedAddress) {
    const bytes = Buffer.from(element.attributes['data-cfemail'] ?? '', 'hex');
    const address = new TextDecoder().decode(bytes.subarray(1).map((byte) => byte ^ (bytes[0] as number)));
    if (/^\S+@\S+$/.test(address)) becomeText(element, address);
  }
}
