/** What the flows need of a browser that Playwright cannot drive. */
export interface RemoteBrowser {
  /** The folder that downloads go to. */
  readonly downloads: string;
  goto(url: string): Promise<void>;
  /** The value of an expression in the page, or of the promise that it gives. */
  evaluate<Value>(expression: string): Promise<Value>;
  /** These three take an expression that gives an element, and send the browser real input. */
  click(element: string): Promise<void>;
  type(element: string, text: string): Promise<void>;
  attach(fileInput: string, path: string): Promise<void>;
}
