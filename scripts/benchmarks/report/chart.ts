import { figure, median } from '../harness/numbers.ts';
import type { Result } from '../harness/results.ts';

const PANEL_WIDTH = 400;
const LABEL_WIDTH = 135;
const LONGEST_BAR = 195;
const LINE = 20;
const PANELS_ACROSS = 2;

const asText = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** A bar for each median, with a line from the least sample to the greatest. */
function panel(row: string, cells: Record<string, number[]>): string[] {
  const greatest = Math.max(...Object.values(cells).flat());
  const at = (value: number) => Math.round(LABEL_WIDTH + (LONGEST_BAR * value) / greatest);
  const bars = Object.entries(cells).flatMap(([column, samples], index) => {
    const [y, middle] = [LINE * (index + 2), median(samples)];
    const [least, most] = [Math.min(...samples), Math.max(...samples)].map(at);
    const colour = /rclone|gocryptfs|CryFS|disk|classic/.test(column) ? '#a9b4bf' : '#2a8f7a';
    return [
      `<text x="${LABEL_WIDTH - 8}" y="${y + 4}" text-anchor="end">${asText(column)}</text>`,
      `<path d="M${LABEL_WIDTH} ${y}H${Math.max(at(middle), LABEL_WIDTH + 1)}" stroke="${colour}" stroke-width="14"/>`,
      `<path d="M${least} ${y}H${most}" stroke="#1f2933"/>`,
      `<text x="${most + 6}" y="${y + 4}">${figure(middle)}</text>`,
    ];
  });
  return [`<text x="12" y="${LINE}" font-weight="bold">${asText(row)}</text>`, ...bars];
}

/** One small bar chart for each row that matches, each on a scale of its own that starts at zero. */
export function chartOf(title: string, { samples }: Result, rows: RegExp): string {
  const drawn = Object.entries(samples).filter(([row]) => rows.test(row));
  const panelHeight = LINE * (2 + Math.max(0, ...drawn.map(([, cells]) => Object.keys(cells).length)));
  const panels = drawn.map(([row, cells], index) => {
    const [x, y] = [(index % PANELS_ACROSS) * PANEL_WIDTH, Math.floor(index / PANELS_ACROSS) * panelHeight];
    return `<g transform="translate(${x} ${y})">\n${panel(row, cells).join('\n')}\n</g>`;
  });
  const [width, height] = [
    PANELS_ACROSS * PANEL_WIDTH,
    Math.ceil(drawn.length / PANELS_ACROSS) * panelHeight,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#1f2933">
<title>${asText(title)}</title>
<rect width="100%" height="100%" fill="#fff"/>
${panels.join('\n')}
</svg>
`;
}
