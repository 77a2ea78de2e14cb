import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';

export interface GuardCertificate {
  context: SecureContext;
  /** The hash of its public key, by which the browser is told to trust it. */
  fingerprint: string;
}

const [INTEGER, BIT_STRING, OID, UTF8, GENERALIZED_TIME, SEQUENCE, SET] = [0x02, 0x03, 0x06, 0x0c, 0x18, 0x30, 0x31];
const ECDSA_WITH_SHA256 = Buffer.from('2a8648ce3d040302', 'hex');
const COMMON_NAME = Buffer.from('550403', 'hex');

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** The least X.509 that TLS accepts, as Node has no way to make one. Its key never leaves this process. */
export function createCertificate(): GuardCertificate {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyInfo = publicKey.export({ type: 'spki', format: 'der' });
  const algorithm = der(SEQUENCE, der(OID, ECDSA_WITH_SHA256));
  const name = der(SEQUENCE, der(SET, der(SEQUENCE, der(OID, COMMON_NAME), der(UTF8, Buffer.from('Pagewell guard')))));
  const dates = ['20000101000000Z', '99991231235959Z'].map((date) => der(GENERALIZED_TIME, Buffer.from(date)));
  const fields = der(SEQUENCE, der(INTEGER, Buffer.of(1)), algorithm, name, der(SEQUENCE, ...dates), name, keyInfo);
  const signature = der(BIT_STRING, Buffer.of(0), sign('sha256', fields, privateKey));
  return {
    context: createSecureContext({
      cert: new X509Certificate(der(SEQUENCE, fields, algorithm, signature)).toString(),
      key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    }),
    fingerprint: createHash('sha256').update(keyInfo).digest('base64'),
  };
}
