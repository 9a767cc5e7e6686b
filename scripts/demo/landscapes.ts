import sharp from 'sharp';

const WIDTH = 1800;
const HEIGHT = 1200;
const RIDGES = 5;

/** The colours of the sky's top, the horizon, the sun and the nearest ridge. */
const MOODS = {
  'First light': ['#35477d', '#f8b195', '#fff3d6', '#2a2545'],
  'Morning mist': ['#a8c8d8', '#f2efe4', '#ffffff', '#23483f'],
  'High noon': ['#2f80d0', '#cfeaf7', '#fffbe0', '#1f5130'],
  Dunes: ['#58a6c9', '#fde9c4', '#fffdf2', '#9c4a1e'],
  'Golden hour': ['#e8795a', '#ffe0a3', '#fffaf0', '#4a2433'],
  Heather: ['#7d7abc', '#f6d5e5', '#fff5fa', '#3b2456'],
  Glacier: ['#4f8fb8', '#eef8fc', '#ffffff', '#1d4466'],
  'Red canyon': ['#3d6b99', '#f7c59f', '#fff1dc', '#6b1f16'],
  Moonrise: ['#070d24', '#3d5588', '#f1f3ff', '#050815'],
};

/** A fixed sequence of numbers from 0 to 1, so that the demo always looks the same. */
function sequence(seed: number): () => number {
  let state = seed * 48271;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** Heights along a ridge, by halving each slope and nudging its middle. */
function ridgeLine(random: () => number, base: number, roughness: number): number[] {
  let heights = [0, 1, 2].map(() => base + (random() - 0.5) * roughness);
  for (let nudge = roughness; heights.length < 256; nudge *= 0.52) {
    heights = heights.flatMap((height, at, all) =>
      at === 0 ? [height] : [(all[at - 1] + height) / 2 + (random() - 0.5) * nudge, height],
    );
  }
  return heights;
}

function drawing([sky, horizon, sun, land]: string[], random: () => number): string {
  const ridges = Array.from({ length: RIDGES }, (_, index) => {
    const heights = ridgeLine(random, HEIGHT * (0.5 + index * 0.095), 260 - index * 30);
    const points = heights.map((y, at) => `${(at * WIDTH) / (heights.length - 1)},${y}`).join(' ');
    const outline = `points="0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}"`;
    return `<polygon ${outline} fill="${horizon}"/><polygon ${outline} fill="${land}" opacity="${(index + 1) / RIDGES}"/>`;
  });
  const centre = `cx="${WIDTH * (0.25 + random() * 0.5)}" cy="${HEIGHT * (0.2 + random() * 0.18)}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">
    <linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="${sky}"/><stop offset="1" stop-color="${horizon}"/></linearGradient>
    <radialGradient id="glow"><stop stop-color="${sun}" stop-opacity="0.6"/><stop offset="1" stop-color="${sun}" stop-opacity="0"/></radialGradient>
    <rect width="100%" height="100%" fill="url(#sky)"/>
    <circle ${centre} r="380" fill="url(#glow)"/><circle ${centre} r="72" fill="${sun}"/>
    ${ridges.join('')}
  </svg>`;
}

/** JPEG pictures of mountains, by file name. */
export function landscapes(): Promise<[string, Uint8Array][]> {
  return Promise.all(
    Object.entries(MOODS).map(async ([title, colours], index): Promise<[string, Uint8Array]> => {
      const svg = Buffer.from(drawing(colours, sequence(index + 1)));
      return [`${title}.jpg`, await sharp(svg).jpeg({ quality: 90 }).toBuffer()];
    }),
  );
}
