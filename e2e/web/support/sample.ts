import { execFileSync } from 'node:child_process';
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { MIB, seededBytes, writeTree } from '../../support/index.ts';

export const ODD_NAMES = [
  '<img src=x onerror=alert(1)>.txt',
  `"double" 'single'.txt`,
  '100% #1 a+b&c=d%20.txt',
  'why?.txt',
  '🦊 emoji.txt',
  'שלום\u200f mark.txt',
  'caf\u00e9.txt',
  'cafe\u0301.txt',
];

export const BINARY = seededBytes('binary', 3 * MIB + 17);

const HOSTILE_SCRIPT = "document.documentElement.id = 'ran'; localStorage.setItem('ran', 'yes')";

const README = `# Trip notes

Some **bold** words, [the plan](Documents/plan.txt) and <b onclick="x">markup</b>.

![Ours](Photos/wide.png) ![Tracker](https://tracker.test/pixel.png) [Bad](javascript:alert(1))

| Day | Place |
| --: | --- |
| 1 | Uppsala |

- [x] Tickets

\`\`\`ts
const answer = 42;
\`\`\`
`;

function onePagePdf(text: string): string {
  const content = `BT /F1 24 Tf 40 100 Td (${text}) Tj ET`;
  const font = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>';
  return `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents 4 0 R /Resources << /Font << /F1 ${font} >> >> >> endobj
4 0 obj << /Length ${content.length} >> stream
${content}
endstream endobj
trailer << /Root 1 0 R >>
%%EOF
`;
}

const picture = () => sharp({ create: { width: 600, height: 300, channels: 3, background: '#2a7f6f' } });

/** Stored 600 by 300, and marked to be shown upright, as 300 by 600. */
export const turnedPhoto = () =>
  picture()
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD2: { DateTimeOriginal: '2021:03:04 05:06:07' } })
    .jpeg()
    .toBuffer();

export function ffmpeg(source: string, ...output: string[]): void {
  execFileSync('ffmpeg', ['-loglevel', 'error', '-f', 'lavfi', '-i', source, ...output]);
}

/** One file of each kind that the app shows, and some that try to do harm. */
export async function writeSample(root: string): Promise<string> {
  writeTree(root, {
    'README.md': README,
    'binary.dat': BINARY,
    'Documents/plan.txt': 'Leave at dawn.\n',
    'Documents/main.ts': 'export const greeting = "hello";\n',
    'Documents/letter.pdf': onePagePdf('Dear reader'),
    'Documents/Résumé 10.txt': 'ten',
    'Documents/Résumé 2.txt': 'two, which is longer',
    'Documents/Empty/': '',
    'Photos/turned.jpg': await turnedPhoto(),
    'Photos/wide.png': await picture().png().toBuffer(),
    'Photos/broken.jpg': 'This is no picture.',
    'Media/': '',
    'Hostile/page.html': `<h1>Stored page</h1><script>${HOSTILE_SCRIPT}</script>`,
    'Hostile/drawing.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="60"><script>${HOSTILE_SCRIPT}</script></svg>`,
    ...Object.fromEntries(ODD_NAMES.map((name, index) => [`Odd names/${name}`, `odd ${index}`])),
  });
  symlinkSync('plan.txt', join(root, 'Documents/shortcut'));
  utimesSync(join(root, 'Documents/main.ts'), new Date('2001-02-03T12:00Z'), new Date('2001-02-03T12:00Z'));
  ffmpeg(
    'testsrc=duration=10:size=160x120:rate=5',
    '-c:v',
    'libvpx',
    '-deadline',
    'realtime',
    join(root, 'Media/clip.webm'),
  );
  ffmpeg('sine=duration=10:sample_rate=8000', join(root, 'Media/tone.wav'));
  return root;
}
