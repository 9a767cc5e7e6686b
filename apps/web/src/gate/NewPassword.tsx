import { checkNewPassword } from '@ffs/client';
import { FfsError } from '@ffs/core';
import { useCallback, useState } from 'react';
import { partMissing } from '../offline/part-missing.ts';
import { AccountField, PasswordField } from '../ui/fields.tsx';
import { useLoad } from '../ui/hooks.ts';

/** Its word lists are larger than the rest of the app. */
const strength = () => import('@ffs/core/strength').catch(partMissing);

/** The rule of the command line, for a volume's password or a link's. */
export async function checkPassword(password: string, isPublic: boolean): Promise<void> {
  await strength();
  await checkNewPassword(password, { isPublic });
}

/** The password typed into `NewPasswordFields`, if it will do. */
export async function readNewPassword(form: FormData, isPublic: boolean): Promise<string> {
  const password = form.get('password') as string;
  if (password !== form.get('again')) throw new FfsError('usage', 'The two passwords differ.');
  await checkPassword(password, isPublic);
  return password;
}

export function NewPasswordFields({ account }: { account: string }) {
  const [password, setPassword] = useState('');
  const [suggested, setSuggested] = useState<string>();
  const weak = useLoad(
    useCallback(async () => password !== '' && (await strength()).isGuessable(password), [password]),
  ).value;
  async function suggest() {
    const passphrase = (await strength()).generatePassphrase();
    setSuggested(passphrase);
    setPassword(passphrase);
  }
  const advice = (
    <>
      {weak ? <strong>Easy to guess. </strong> : 'A few random words work well. '}
      <button type="button" className="link" onClick={suggest}>
        Suggest some
      </button>
    </>
  );
  return (
    <>
      <AccountField account={account} />
      <PasswordField
        label="New password"
        name="password"
        autoComplete="new-password"
        required
        autoFocus
        data-first
        value={password}
        onChange={({ target }) => setPassword(target.value)}
        hint={
          suggested === password ? (
            <>
              Write this down, then type it below: <code>{suggested}</code>
            </>
          ) : (
            advice
          )
        }
      />
      <PasswordField label="The same again" name="again" autoComplete="new-password" required />
    </>
  );
}
