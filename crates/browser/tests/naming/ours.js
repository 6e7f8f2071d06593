// What Greenroom's in-page script makes of a document.
import { locate } from '../../page/locate.js';
import { nameOf } from '../../page/names.js';
import { beginLook } from '../../page/tree.js';
import { SHOWN } from '../../page/visibility.js';

window.ours = (role) => {
  beginLook();
  return new Map(locate({ kind: role }, SHOWN).elements.map((element) => [element, nameOf(element)]));
};
