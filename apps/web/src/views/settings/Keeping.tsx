import type { FormatVersion, NextStep, Redundancy, Retention } from '@ffs/core';
import { type ReactNode, useCallback } from 'react';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/fields.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { Await, ErrorNote } from '../../ui/states.tsx';
import type { SettingsChange } from '../../worker/manage.ts';
import { Card } from '../layout.tsx';

const RETENTION_LABELS: Record<keyof Retention, string> = {
  hours: 'Hours to keep every version',
  days: 'Days to keep one a day',
  weeks: 'Weeks to keep one a week',
  months: 'Months to keep one a month',
  years: 'Years to keep one a year',
  last: 'Newest versions to keep always',
};
const FORMAT_1_UNITS = ['hours', 'days', 'months'];
const REDUNDANCIES = ['1+0', '8+1', '8+2', '4+2', '1+1'];

function parseRedundancy(text: string): Redundancy {
  const [data, parity] = text.split('+').map(Number);
  return { data, parity };
}

function describeRedundancy({ data, parity }: Redundancy): string {
  return parity === 0 ? 'None' : `${data}+${parity}: ${Math.round((100 * parity) / data)}% more space`;
}

interface SettingsFormProps {
  name: string;
  read(form: FormData): SettingsChange;
  /** What applies the change to what is already stored. */
  next: NextStep;
  children: ReactNode;
}

function SettingsForm({ name, read, next, children }: SettingsFormProps) {
  const { api, steps, toast, session } = useWorkspace();
  const { writable } = session.facts;
  const { busy, error, submitting } = useAttempt();
  async function save(settings: SettingsChange) {
    await steps.perform(`Change the ${name}`, () => api.configure(settings));
    toast.set({ text: `The ${name} has been changed.`, next });
  }
  return (
    <form className="stack" onSubmit={submitting((form) => save(read(form)))}>
      <fieldset className="fields" disabled={!writable}>
        {children}
        {writable && (
          <Button type="submit" busy={busy}>
            Save
          </Button>
        )}
      </fieldset>
      <ErrorNote error={error} />
    </form>
  );
}

/** Only what was edited, since another device may have changed the rest. */
function readRetention(form: FormData, shown: Retention): SettingsChange {
  const counts = [...form].map(([unit, count]) => [unit as keyof Retention, Number(count)] as const);
  return { retention: Object.fromEntries(counts.filter(([unit, count]) => count !== (shown[unit] ?? 0))) };
}

/** The volume's own settings, which hold on every device. */
export function Keeping({ formatVersion }: { formatVersion: FormatVersion }) {
  const { api } = useWorkspace();
  const fields = Object.entries(RETENTION_LABELS).filter(
    ([unit]) => formatVersion !== 1 || FORMAT_1_UNITS.includes(unit),
  );
  const loaded = useVolume(useCallback(() => api.settings(), [api]));
  return (
    <Await loaded={loaded}>
      {({ retention, redundancy: { data, parity } }) => {
        const redundancy = parity === 0 ? REDUNDANCIES[0] : `${data}+${parity}`;
        return (
          <>
            <Card
              title="How long history is kept"
              lead="Older versions, and the deleted files in them, go when any device next frees unused space. Snapshots stay."
            >
              <SettingsForm
                key={JSON.stringify(retention)}
                name="retention"
                read={(form) => readRetention(form, retention)}
                next="free-space"
              >
                {fields.map(([unit, label]) => (
                  <Field
                    key={unit}
                    label={label}
                    name={unit}
                    type="number"
                    min={0}
                    required
                    defaultValue={retention[unit as keyof Retention] ?? 0}
                  />
                ))}
              </SettingsForm>
            </Card>
            <Card
              title="Redundancy"
              lead="With 8+1, any 1 of 9 images can be lost and rebuilt. A repair applies a change to what is already stored."
            >
              <SettingsForm
                key={redundancy}
                name="redundancy"
                read={(form) => ({ redundancy: parseRedundancy(form.get('redundancy') as string) })}
                next="repair"
              >
                <select name="redundancy" aria-label="Redundancy" defaultValue={redundancy}>
                  {[...new Set([...REDUNDANCIES, redundancy])].map((text) => (
                    <option key={text} value={text}>
                      {describeRedundancy(parseRedundancy(text))}
                    </option>
                  ))}
                </select>
              </SettingsForm>
            </Card>
          </>
        );
      }}
    </Await>
  );
}
