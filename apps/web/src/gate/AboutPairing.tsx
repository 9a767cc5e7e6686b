import { ABOUT_PAIRING } from '@ffs/client';

export default function AboutPairing({ lead }: { lead?: string }) {
  return (
    <ul className="about-pairing hint">
      {[...(lead ? [lead] : []), ...ABOUT_PAIRING].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
