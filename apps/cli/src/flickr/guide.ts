export const RISKS = `Before you keep anything on Flickr:
  - Flickr's rules do not allow its use as general storage. It may switch off your API key,
    delete the images or close the account. Keep a copy elsewhere (see "ffs copy").
  - Use a separate account, not the one that holds your photographs.
  - The account needs Flickr Pro: Flickr serves originals, and makes API keys, only for Pro.

This product uses the Flickr API but is not endorsed or certified by SmugMug, Inc.
FFS keeps the key and the token on this machine, and sends the token only to Flickr.
`;

export const KEY_GUIDE = `FFS comes with no API key, so make your own:
  1. Sign in to the account, and open https://www.flickr.com/services/apps/create/
  2. Apply for a non-commercial key. Flickr then shows a key and a secret.
`;

export const DOWNLOAD_GUIDE = `One setting is left. For a browser to open the volume, anyone must be allowed to download originals:
in Flickr's settings, under "Privacy & Permissions", set who can download your images to "Anyone".
Then run "ffs init flickr:", which tests this. With --private the setting is not needed.`;
