import { Accordion, Checkbox, Dialog, DropdownMenu, Label, Progress, RadioGroup, Select, Slider, Switch, Tabs, Toggle, Toolbar } from 'radix-ui';
import { createRoot } from 'react-dom/client';

const box = { width: 24, height: 24, display: 'inline-block' };
const above = { position: 'fixed', inset: '30%', background: 'white' };

createRoot(document.getElementById('host')).render(
  <form>
    <Label.Root>Email <input /></Label.Root>
    <Label.Root htmlFor="size">Size</Label.Root>
    <Select.Root defaultValue="S">
      <Select.Trigger id="size"><Select.Value /><Select.Icon /></Select.Trigger>
      <Select.Portal>
        <Select.Content style={{ background: 'white' }}>
          <Select.Viewport>
            <Select.Item value="S"><Select.ItemText>Small</Select.ItemText><Select.ItemIndicator>✓</Select.ItemIndicator></Select.Item>
            <Select.Item value="L"><Select.ItemText>Large</Select.ItemText></Select.Item>
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Checkbox.Root id="gift" style={box} /><label htmlFor="gift">Gift</label>
    <label>Alerts <Switch.Root style={box}><Switch.Thumb /></Switch.Root></label>
    <RadioGroup.Root aria-label="Speed"><RadioGroup.Item id="fast" value="fast" style={box} /><label htmlFor="fast">Express</label></RadioGroup.Root>
    <Slider.Root defaultValue={[30]} style={{ ...box, width: 200, position: 'relative' }}><Slider.Thumb aria-label="Volume" style={box} /></Slider.Root>
    <Tabs.Root defaultValue="general">
      <Tabs.List aria-label="Views"><Tabs.Trigger value="general">General</Tabs.Trigger><Tabs.Trigger value="billing" disabled>Billing</Tabs.Trigger></Tabs.List>
      <Tabs.Content value="general">Settings</Tabs.Content>
    </Tabs.Root>
    <Toolbar.Root aria-label="Format"><Toggle.Root>Bold</Toggle.Root><Toolbar.Separator style={box} /><Toolbar.Link href="#help">Help</Toolbar.Link></Toolbar.Root>
    <Progress.Root aria-label="Upload" value={40} style={box} />
    <Accordion.Root type="single">
      <Accordion.Item value="more"><Accordion.Header><Accordion.Trigger>More</Accordion.Trigger></Accordion.Header><Accordion.Content>Folded</Accordion.Content></Accordion.Item>
    </Accordion.Root>
    <DropdownMenu.Root>
      <DropdownMenu.Trigger>Options</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content><DropdownMenu.Item>Archive</DropdownMenu.Item><DropdownMenu.CheckboxItem checked>Pinned</DropdownMenu.CheckboxItem></DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
    <Dialog.Root>
      <Dialog.Trigger>Open</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Content style={above}><Dialog.Title>Delete it?</Dialog.Title><Dialog.Description>For good.</Dialog.Description><Dialog.Close>Confirm</Dialog.Close></Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  </form>,
);
