import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

/** The first byte of what is stored; then come the nonce, the ciphertext and the tag. */
const FORMAT = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts the secrets that users entrust to the service, with AES-256-GCM. */
export class Sealer {
  readonly #key: Buffer;
  readonly #signingKey: Buffer;

  constructor(secret: string) {
    this.#key = Buffer.from(hkdfSync('sha256', secret, '', 'errata sealed secrets', 32));
    this.#signingKey = Buffer.from(hkdfSync('sha256', secret, '', 'errata signatures', 32));
  }

  /** Binds the secret to its owner's id, so that it cannot be moved to another row. */
  seal(text: string, ownerId: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#key, nonce).setAAD(Buffer.from(ownerId));
    return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
  }

  /** A digest that only this service can work out. */
  sign(text: string): string {
    return createHmac('sha256', this.#signingKey).update(text).digest('hex');
  }

  /** Null when it was sealed under another secret. */
  open(sealed: Buffer, ownerId: string): string | null {
    const decipher = createDecipheriv('aes-256-gcm', this.#key, sealed.subarray(1, 1 + NONCE_BYTES));
    decipher.setAAD(Buffer.from(ownerId)).setAuthTag(sealed.subarray(-TAG_BYTES));
    try {
      return Buffer.concat([
        decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      return null;
    }
  }
}
