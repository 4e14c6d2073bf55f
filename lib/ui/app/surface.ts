import styles from '../styles/index.css?inline';
import type { Host } from './host';

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** Gives the views a shadow tree inside `element`, so that no style passes between them and the page around them. */
export function createSurface(element: HTMLElement, kind: Host['kind'] | 'tray' | 'panel'): HTMLElement {
  const shadow = element.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = [sheet];
  const surface = document.createElement('div');
  surface.className = `surface in-${kind}`;
  return shadow.appendChild(surface);
}
