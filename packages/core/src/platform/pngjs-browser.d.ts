declare module 'pngjs/browser.js' {
  import * as pngjs from 'pngjs';
  export default pngjs;
}
