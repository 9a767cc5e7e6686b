import { buildLink, parseLink } from '@ffs/stores/browser';

/** Makes an app that is installed from a link start at that link, which names its store or share. */
export async function startAtThisLink(): Promise<void> {
  const link = document.querySelector<HTMLLinkElement>('link[rel=manifest]');
  if (!link) return;
  const plain = new URL('manifest.webmanifest', location.href).href;
  if (!location.hash) return link.setAttribute('href', plain);
  const manifest: { icons: { src: string }[]; share_target: { action: string } } = await (
    await fetch(plain)
  ).json();
  const icons = manifest.icons.map((icon) => ({ ...icon, src: new URL(icon.src, plain).href }));
  // With the pairing in it, each start would undo "Forget this device".
  const { pairing, ...rest } = parseLink(location.href);
  const start_url = pairing ? buildLink(rest) : location.href;
  const action = new URL(manifest.share_target.action + new URL(start_url).hash, plain).href;
  const share_target = { ...manifest.share_target, action };
  const own = JSON.stringify({ ...manifest, icons, share_target, start_url });
  link.href = `data:application/manifest+json,${encodeURIComponent(own)}`;
}
