import { Split } from 'lucide-react';
import { remove, rename } from '../files/edits.tsx';
import { nameOf, parentOf } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { Card, Item, List } from './layout.tsx';

const CONFLICT_NOTE = / \(conflict [0-9a-f]{8}\)(?=(\.[^./]+)?$)/;

export function Conflicts({ paths }: { paths: string[] }) {
  const workspace = useWorkspace();
  const { router, session } = workspace;
  const keep = (path: string) =>
    workspace.steps
      .edit(`Keep “${nameOf(path)}”`, {
        kind: 'move',
        moves: [{ from: path, to: path.replace(CONFLICT_NOTE, '') }],
        onClash: 'replace',
      })
      .catch(workspace.report);
  if (paths.length === 0) return null;
  return (
    <Card title="Conflicts" lead="Two devices changed these at the same time, so both versions were kept.">
      <List values={paths}>
        {(path) => {
          const copy = { path, name: nameOf(path) };
          return (
            <Item
              key={path}
              icon={Split}
              title={<Name>{copy.name}</Name>}
              detail={<Name>{parentOf(path)}</Name>}
            >
              <Button onClick={() => router.go({ view: 'files', path: parentOf(path), preview: path })}>
                View
              </Button>
              {session.facts.writable && <Button onClick={() => keep(path)}>Keep this one</Button>}
              {session.facts.writable && <Button onClick={() => rename(workspace, copy)}>Rename</Button>}
              {session.facts.writable && <Button onClick={() => remove(workspace, [copy])}>Discard</Button>}
            </Item>
          );
        }}
      </List>
    </Card>
  );
}
