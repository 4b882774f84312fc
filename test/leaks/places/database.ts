import { isUtf8 } from 'node:buffer';
import { createDecipheriv } from 'node:crypto';
import pg from 'pg';
import { deriveKey, unwrapDataKey } from '../../../libs/platform/src/secrets/cipher.js';
import type { Place } from './place.js';

// A dump of every column that the catalog lists, with what is encrypted opened.

/** Bytes that are neither text nor encrypted by the vault. Any other such column fails the dump. */
const UNREADABLE = new Map([
  ['installation.wrapped_key', 'it is the key itself'],
  ['idempotency_keys.answer', 'only the same request opens it, so one of the ways repeats a request'],
]);

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Long enough to be an encrypted value inside JSON. */
const BASE64 = /"([\w+/-]{40,}={0,2})"/g;

/** The tag is not checked, since it depends on an owner that each table names in its own way. */
function decrypt(key: Buffer, sealed: Buffer) {
  if (sealed.length <= NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES));
  const plain = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
  return isUtf8(plain) ? plain.toString() : undefined;
}

/** Each value as a place named `table.column`, or `table.column, decrypted`. */
function placesOf(column: string, value: unknown, key: Buffer): Place[] {
  const place = (name: string, text: string): Place => ({ name, audience: 'database', text });
  const opened = (text?: string) => (text === undefined ? [] : [place(`${column}, decrypted`, text)]);
  if (Buffer.isBuffer(value) && !isUtf8(value)) {
    const text = decrypt(key, value);
    if (text === undefined && !UNREADABLE.has(column)) throw new Error(`${column} can be neither read nor decrypted`);
    return opened(text);
  }
  if (Array.isArray(value)) return value.flatMap((item) => placesOf(column, item, key));
  const text = typeof value === 'string' || Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value);
  const inner = Array.from(text.matchAll(BASE64), ([, digits]) => decrypt(key, Buffer.from(digits!, 'base64')));
  return [place(column, text), ...inner.flatMap(opened)];
}

export async function dump(databaseUrl: string, secretKey: string): Promise<Place[]> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const [installation] = (await client.query('SELECT wrapped_key FROM hookline.installation')).rows;
    const key = deriveKey(unwrapDataKey(secretKey, [installation.wrapped_key])!, 'encryption');
    const tables = await client.query(
      `SELECT tablename, format('%I.%I', schemaname, tablename) AS source FROM pg_tables
       WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
    );
    const places: Place[] = [];
    for (const { tablename, source } of tables.rows) {
      for (const row of (await client.query(`SELECT * FROM ${source}`)).rows) {
        for (const [column, value] of Object.entries(row))
          places.push(...placesOf(`${tablename}.${column}`, value, key));
      }
    }
    return places;
  } finally {
    await client.end();
  }
}
