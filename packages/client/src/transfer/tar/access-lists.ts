/** The pax records that hold access lists as text, and the attributes in which Linux keeps them. */
export const ACCESS_LIST_RECORDS = new Map([
  ['SCHILY.acl.access', 'system.posix_acl_access'],
  ['SCHILY.acl.default', 'system.posix_acl_default'],
]);

const VERSION = 2;
const NO_ID = 0xffffffff;
/** That of a named user or group is twice the owner's. */
const TAGS: Record<string, number> = { user: 1, group: 4, mask: 16, other: 32 };
const RULE = /^(user|group|mask|other):([^:]*):([r-][w-][x-])(?::(\d+))?$/;

/** Undefined if it cannot be read, as when it gives a user by name alone. */
export function accessListFromText(text: string): Uint8Array | undefined {
  const rules: { tag: number; rights: number; id: number }[] = [];
  for (const line of text.split(/[\n,]/).filter((line) => line !== '')) {
    const [, kind, who, letters, id = who] = RULE.exec(line) ?? [];
    if (!kind || !/^\d{0,10}$/.test(id)) return undefined;
    const rights = Number.parseInt(letters.replace(/[rwx]/g, '1').replace(/-/g, '0'), 2);
    rules.push({ tag: TAGS[kind] * (who ? 2 : 1), rights, id: who ? Number(id) : NO_ID });
  }
  rules.sort((a, b) => a.tag - b.tag || a.id - b.id);
  const view = new DataView(new ArrayBuffer(4 + 8 * rules.length));
  view.setUint32(0, VERSION, true);
  for (const [i, { tag, rights, id }] of rules.entries()) {
    view.setUint16(4 + 8 * i, tag, true);
    view.setUint16(6 + 8 * i, rights, true);
    view.setUint32(8 + 8 * i, id, true);
  }
  return new Uint8Array(view.buffer);
}

export function accessListToText(list: Uint8Array): string {
  const view = new DataView(list.buffer, list.byteOffset, list.length);
  let text = '';
  for (let at = 4; at + 8 <= list.length; at += 8) {
    const [tag, rights] = [view.getUint16(at, true), view.getUint16(at + 2, true)];
    const isNamed = tag === 2 || tag === 8;
    const kind = Object.keys(TAGS).find((name) => TAGS[name] === (isNamed ? tag / 2 : tag));
    const letters = [...'rwx'].map((letter, i) => (rights & (4 >> i) ? letter : '-')).join('');
    text += `${kind}:${isNamed ? view.getUint32(at + 4, true) : ''}:${letters}\n`;
  }
  return text;
}
