import { nameFromBytes, nameToBytes } from '../byte-names.ts';
import { utf8 } from '../bytes.ts';
import { damage } from '../errors.ts';
import { Reader, Writer } from './buffers.ts';

export interface Codec<T> {
  write(writer: Writer, value: T): void;
  read(reader: Reader): T;
}

const scratch = new Writer();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function encode<T>(codec: Codec<T>, value: T): Uint8Array {
  scratch.length = 0;
  codec.write(scratch, value);
  return scratch.take();
}

export function decode<T>(codec: Codec<T>, bytes: Uint8Array): T {
  const reader = new Reader(bytes);
  const value = codec.read(reader);
  if (reader.remaining > 0) throw damage('A stored record is longer than its content.');
  return value;
}

export const uint: Codec<number> = { write: (w, value) => w.uint(value), read: (r) => r.uint() };
export const float: Codec<number> = { write: (w, value) => w.float(value), read: (r) => r.float() };
export const flag: Codec<boolean> = { write: (w, value) => w.uint(+value), read: (r) => r.uint() !== 0 };

export const bytes: Codec<Uint8Array> = {
  write(writer, value) {
    writer.uint(value.length);
    writer.raw(value);
  },
  read: (reader) => reader.raw(reader.uint()),
};

export const text: Codec<string> = {
  write: (writer, value) => writer.ascii(value) || bytes.write(writer, utf8(value)),
  read(reader) {
    const ascii = reader.ascii();
    if (ascii !== undefined) return ascii;
    const encoded = bytes.read(reader);
    try {
      return decoder.decode(encoded);
    } catch (error) {
      throw damage('A stored name is not UTF-8.', error);
    }
  },
};

/** A name, path or target. It is `text`, except that in format 2 the bytes need not be UTF-8. */
export const byteText: Codec<string> = {
  write: (writer, value) => writer.ascii(value) || bytes.write(writer, nameToBytes(value)),
  read: (reader) => reader.ascii() ?? nameFromBytes(bytes.read(reader)),
};

export function fixed(length: number): Codec<Uint8Array> {
  return { write: (writer, value) => writer.raw(value), read: (reader) => reader.raw(length) };
}

/** `length` bytes, held in memory as hex. */
export function hex(length: number): Codec<string> {
  return { write: (writer, value) => writer.hex(value), read: (reader) => reader.hex(length) };
}

export function atMost(limit: number, what: string): Codec<number> {
  return {
    write: uint.write,
    read(reader) {
      const value = reader.uint();
      if (value > limit) throw damage(`A stored ${what} of ${value} is over the limit of ${limit}.`);
      return value;
    },
  };
}

/** One of these names, stored as its index. */
export function oneOf<const T extends string | number>(names: readonly T[]): Codec<T> {
  const index = atMost(names.length - 1, 'kind');
  return {
    write: (writer, value) => writer.uint(names.indexOf(value)),
    read: (reader) => names[index.read(reader)],
  };
}

export function list<T>(item: Codec<T>): Codec<T[]> {
  return {
    write(writer, values) {
      writer.uint(values.length);
      for (const value of values) item.write(writer, value);
    },
    read(reader) {
      const count = reader.uint();
      if (count > reader.remaining) throw damage('A stored list is longer than its record.');
      const values: T[] = [];
      while (values.length < count) values.push(item.read(reader));
      return values;
    },
  };
}

/** Fields one after another, in the order given, with no tags. */
export function tuple<T>(fields: { [K in keyof T]-?: Codec<T[K]> }): Codec<T> {
  const keys = Object.keys(fields) as (keyof T)[];
  return {
    write(writer, value) {
      for (const key of keys) fields[key].write(writer, value[key]);
    },
    read(reader) {
      const value = {} as T;
      for (const key of keys) value[key] = fields[key].read(reader);
      return value;
    },
  };
}

/** A record that keeps the fields which a later version added. */
export interface Extensible {
  unknown?: { tag: number; value: Uint8Array }[];
}

type Fields<T> = {
  [K in Exclude<keyof T, 'unknown'>]-?: undefined extends T[K]
    ? [tag: number, codec: Codec<NonNullable<T[K]>>, optional: 'optional']
    : [tag: number, codec: Codec<T[K]>];
};

/**
 * A length, then fields that each have a tag and a length. `makeBlank` gives an object that has every field, as
 * undefined. For a kind that is read very often, one that is spelled out is quicker.
 */
export function record<T extends Extensible>(fields: Fields<T>, makeBlank?: () => Partial<T>): Codec<T> {
  const known = Object.entries<[number, Codec<unknown>, 'optional'?]>(fields as never).map(
    ([name, [tag, codec, optional]]) => ({ name: name as keyof T, tag, codec, optional }),
  );
  const byTag = new Map(known.map((field) => [field.tag, field]));
  const required = known.filter(({ optional }) => !optional);

  // Every record of a kind gets the same shape, which makes copying and reading it several times faster.
  const blank: object = Object.fromEntries(
    [...Object.keys(fields), 'unknown'].map((name) => [name, undefined]),
  );

  function writeFields(writer: Writer, value: T): void {
    for (const { name, tag, codec } of known) {
      const field = value[name];
      if (field === undefined) continue;
      writer.uint(tag);
      writer.framed(codec, field);
    }
    for (const field of value.unknown ?? []) {
      writer.uint(field.tag);
      bytes.write(writer, field.value);
    }
  }

  function readFields(reader: Reader): T {
    const value = (makeBlank?.() ?? { ...blank }) as T;
    while (reader.remaining > 0) {
      const tag = reader.uint();
      const field = byTag.get(tag);
      if (field) value[field.name] = reader.framed(field.codec) as T[keyof T];
      else {
        value.unknown ??= [];
        value.unknown.push({ tag, value: bytes.read(reader) });
      }
    }
    for (const { name } of required) {
      if (value[name] === undefined) throw damage(`A stored record lacks its ${String(name)}.`);
    }
    return value;
  }

  const content = { write: writeFields, read: readFields };
  return {
    write: (writer, value) => writer.framed(content, value),
    read: (reader) => reader.framed(content),
  };
}
