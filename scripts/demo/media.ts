/** A one-page PDF. The text must be ASCII, with no brackets or backslashes. */
export function pdf(title: string, lines: string[]): string {
  const page = [
    '0.16 0.28 0.49 rg 0 722 595 120 re f',
    `BT 1 g /Sans 30 Tf 64 768 Td (${title}) Tj ET`,
    `BT 0.15 g /Sans 14 Tf 28 TL 64 690 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`,
  ].join('\n');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /Sans 5 0 R >> >> >>',
    `<< /Length ${page.length} >>\nstream\n${page}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let body = '%PDF-1.4\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [number, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${number + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${index}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}

/** A WAV file of bell tones, given in semitones above the A at 440 Hz. */
export function chimes(notes: number[]): Uint8Array {
  const rate = 22_050;
  const beat = 0.4;
  const samples = Math.round((notes.length * beat + 2) * rate);
  const wav = Buffer.alloc(44 + samples * 2);
  wav.write('RIFF');
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.write('WAVEfmt ', 8);
  // The format's length; PCM on one channel; samples and bytes a second; two bytes, or 16 bits, a sample.
  for (const [at, word] of [16, 0x1_0001, rate, rate * 2, 0x10_0002].entries())
    wav.writeUInt32LE(word, 16 + at * 4);
  wav.write('data', 36);
  wav.writeUInt32LE(samples * 2, 40);
  for (let sample = 0; sample < samples; sample++) {
    let level = 0;
    for (const [position, note] of notes.entries()) {
      const age = sample / rate - position * beat;
      if (age > 0) level += Math.sin(2 * Math.PI * 440 * 2 ** (note / 12) * age) * Math.exp(-3 * age);
    }
    wav.writeInt16LE(Math.round(level * 8000), 44 + sample * 2);
  }
  return wav;
}
