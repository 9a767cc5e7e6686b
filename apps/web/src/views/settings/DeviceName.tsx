import { checkDeviceName } from '@ffs/core';
import { prefer, preferences } from '../../preferences.ts';
import { useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/fields.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { ErrorNote } from '../../ui/states.tsx';

export function DeviceName() {
  const { toast } = useWorkspace();
  const { error, submitting } = useAttempt();
  async function save(deviceName: string) {
    checkDeviceName(deviceName);
    prefer({ deviceName });
    toast.set({ text: 'The name will be used from the next time that you unlock.' });
  }
  return (
    <form className="stack" onSubmit={submitting((form) => save(String(form.get('device')).trim()))}>
      <fieldset className="fields">
        <Field
          label="Name in history and conflicts"
          name="device"
          defaultValue={preferences.get().deviceName}
        />
        <Button type="submit">Rename</Button>
      </fieldset>
      <ErrorNote error={error} />
    </form>
  );
}
