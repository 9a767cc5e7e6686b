export type View = 'files' | 'photos' | 'history' | 'deleted' | 'shares' | 'images' | 'health' | 'settings';

export interface Route {
  view: View;
  /** The open folder; in the images view, the file whose images are marked. */
  path: string;
  /** The snapshot or version that is being browsed. */
  at?: string;
  query?: string;
  /** The path of the file that is being previewed. */
  preview?: string;
}
