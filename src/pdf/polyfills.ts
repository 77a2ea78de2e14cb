/** PDF.js hands over each font with this method, which Node 20 lacks. It hides the error, and the page is empty. */
export function installPolyfills(): void {
  if ('transferToFixedLength' in ArrayBuffer.prototype) return;
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length = this.byteLength) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
    writable: true,
    configurable: true,
  });
}
