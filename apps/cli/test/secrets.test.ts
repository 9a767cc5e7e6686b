import { expect, test } from 'vitest';
import { Secrets } from '../src/doctor/secrets.ts';

test.each([
  // The shell has taken the quotes that rclone needs.
  'rclone::drive,token={"access_token":"hush-one","refresh_token":"hush-two"},region=eu:vault',
  'rclone::drive,token={"access_token":"hush-one","refresh_token":"hush-two"}:vault',
  'rclone::b2,key=hush,hush:hush-one:vault',
  'rclone::s3, secret_access_key=hush-one:vault',
  'rclone::s3,secret-access-key=hush-one:vault',
  "rclone::webdav,url='https://me:hush/hush@host.invalid':vault",
  'https://host.invalid/vault?password=hush&secret=hush',
  '/home/host.invalid/vault/#store=.%2F&share=hush-one',
])("the doctor's report hides the secrets of %s", (address) => {
  const secrets = new Secrets();
  secrets.addAddress(address);
  expect(secrets.hide(`${address} fails.`)).not.toContain('hush');
  expect(secrets.hide(address)).toContain('vault');
});

test.each([
  'Failed to load config file "rclone.conf": could not parse line: hush hush"} goroutine 30',
  'Propfind "http/host.invalid%2Cbearer_token%3Dhush%3Ax/vault": unsupported protocol scheme',
])('it hides what rclone quotes of its configuration in: %s', (words) => {
  expect(new Secrets().hide(words)).not.toContain('hush');
});
