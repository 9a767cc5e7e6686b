import type { MediaMonth } from '@ffs/core';

export const HEADING_HEIGHT = 48;
const NARROW = 640;

/** A month. Photos are numbered through the whole timeline, newest first. */
export interface Section extends MediaMonth {
  first: number;
  top: number;
  height: number;
}

/** Where every photo is, worked out from the months' counts alone. */
export class Layout {
  readonly columns: number;
  readonly side: number;
  readonly sections: Section[] = [];
  readonly height: number = 0;
  readonly count: number = 0;

  constructor(months: MediaMonth[], width: number) {
    this.columns = Math.max(3, Math.round(width / (width < NARROW ? 110 : 160)));
    this.side = Math.max(1, Math.floor(width / this.columns));
    for (const { month, count } of months) {
      const height = HEADING_HEIGHT + Math.ceil(count / this.columns) * this.side;
      this.sections.push({ month, count, first: this.count, top: this.height, height });
      this.height += height;
      this.count += count;
    }
  }

  sectionAt(y: number): Section {
    return this.sections.findLast(({ top }) => top <= y) ?? this.sections[0];
  }

  sectionOf(index: number): Section {
    return this.sections.findLast(({ first }) => first <= index) ?? this.sections[0];
  }

  /** The numbers of a month's rows that lie between two heights. */
  rowsBetween({ top, count }: Section, from: number, to: number): number[] {
    const rowAt = (y: number) => (y - top - HEADING_HEIGHT) / this.side;
    const first = Math.max(0, Math.floor(rowAt(from)));
    const end = Math.min(Math.ceil(count / this.columns), Math.ceil(rowAt(to)));
    return Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
  }

  topOf(index: number): number {
    const { top, first } = this.sectionOf(index);
    return top + HEADING_HEIGHT + Math.floor((index - first) / this.columns) * this.side;
  }

  /** The first photo of the row at this height. */
  indexAt(y: number): number {
    const section = this.sectionAt(y);
    return section.first + (this.rowsBetween(section, y, y + 1)[0] ?? 0) * this.columns;
  }

  /** The photo so many rows further down or up, in the same column where the row is long enough. */
  rowsFrom(index: number, rows: number): number {
    const column = (index - this.sectionOf(index).first) % this.columns;
    let start = index - column;
    for (let moved = 0; moved < Math.abs(rows); moved++) {
      const next = rows > 0 ? this.#endOfRow(start) : start - 1;
      if (next < 0 || next >= this.count) break;
      start = next - ((next - this.sectionOf(next).first) % this.columns);
    }
    return Math.min(start + column, this.#endOfRow(start) - 1);
  }

  #endOfRow(start: number): number {
    const { first, count } = this.sectionOf(start);
    return Math.min(start + this.columns, first + count);
  }
}
