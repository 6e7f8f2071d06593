import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace';
import { createRoot } from 'react-dom/client';

const dialog = () => document.querySelector('sl-dialog');

createRoot(document.getElementById('host')).render(
  <main>
    <sl-breadcrumb label="Trail"><sl-breadcrumb-item href="#home">Home</sl-breadcrumb-item><sl-breadcrumb-item>Orders</sl-breadcrumb-item></sl-breadcrumb>
    <sl-input label="Email" required help-text="We never share it" />
    <sl-textarea><b slot="label">Story</b></sl-textarea>
    <sl-select label="Size" value="S"><sl-option value="S">Small</sl-option><sl-option value="L">Large</sl-option></sl-select>
    <sl-checkbox>Gift</sl-checkbox>
    <sl-switch>Alerts</sl-switch>
    <sl-radio-group label="Speed"><sl-radio value="fast">Express</sl-radio></sl-radio-group>
    <sl-range label="Volume" value="30" />
    <sl-rating label="Stars" value="2" />
    <sl-tab-group>
      <sl-tab slot="nav" panel="general">General</sl-tab>
      <sl-tab slot="nav" panel="billing" disabled>Billing</sl-tab>
      <sl-tab-panel name="general">Settings</sl-tab-panel>
    </sl-tab-group>
    <sl-button onClick={() => dialog().show()}>Open</sl-button>
    <sl-dropdown>
      <sl-button slot="trigger" caret>Options</sl-button>
      <sl-menu><sl-menu-item>Archive</sl-menu-item><sl-menu-item type="checkbox" checked>Pinned</sl-menu-item></sl-menu>
    </sl-dropdown>
    <sl-tag removable>Urgent</sl-tag>
    <sl-alert open closable>Saved</sl-alert>
    <sl-progress-bar label="Upload" value="40" />
    <sl-details summary="More">Folded</sl-details>
    <sl-tree><sl-tree-item expanded>Docs<sl-tree-item>Manual</sl-tree-item></sl-tree-item></sl-tree>
    <sl-dialog label="Delete it?"><sl-button slot="footer" onClick={() => dialog().hide()}>Confirm</sl-button></sl-dialog>
  </main>,
);
