import * as M from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Page() {
  const [open, setOpen] = useState('');
  const [anchor, setAnchor] = useState(null);
  return (
    <main>
      <M.Breadcrumbs aria-label="Trail"><M.Link href="#home">Home</M.Link><M.Typography>Orders</M.Typography></M.Breadcrumbs>
      <M.Typography variant="h4">Orders</M.Typography>
      <M.TextField label="Email" required helperText="We never share it" />
      <M.TextField label="Story" multiline />
      <M.TextField label="Size" select defaultValue="S">
        <M.MenuItem value="S">Small</M.MenuItem>
        <M.MenuItem value="L">Large</M.MenuItem>
      </M.TextField>
      <M.Autocomplete options={['Lyon', 'Paris']} renderInput={(params) => <M.TextField {...params} label="City" />} />
      <M.FormControlLabel control={<M.Checkbox />} label="Gift" />
      <M.FormControlLabel control={<M.Switch />} label="Alerts" />
      <M.RadioGroup aria-label="Speed"><M.FormControlLabel value="fast" control={<M.Radio />} label="Express" /></M.RadioGroup>
      <M.Slider aria-label="Volume" defaultValue={30} />
      <M.Rating name="stars" defaultValue={2} />
      <M.Tabs value={0} aria-label="Views"><M.Tab label="General" /><M.Tab label="Billing" disabled /></M.Tabs>
      <M.ToggleButton value="bold" selected>Bold</M.ToggleButton>
      <M.Tooltip title="Remove it"><M.IconButton><M.SvgIcon><path d="M0 0h20v20z" /></M.SvgIcon></M.IconButton></M.Tooltip>
      <M.Button onClick={() => setOpen('dialog')}>Open</M.Button>
      <M.Button onClick={(event) => setAnchor(event.currentTarget)}><M.Badge badgeContent={4}>Options</M.Badge></M.Button>
      <M.Menu open={!!anchor} anchorEl={anchor} onClose={() => setAnchor(null)}><M.MenuItem onClick={() => setAnchor(null)}>Archive</M.MenuItem></M.Menu>
      <M.Chip label="Urgent" onDelete={() => {}} />
      <M.Alert onClose={() => {}}>Saved</M.Alert>
      <M.LinearProgress aria-label="Upload" variant="determinate" value={40} />
      <M.Accordion><M.AccordionSummary>More</M.AccordionSummary><M.AccordionDetails><M.Button>Folded</M.Button></M.AccordionDetails></M.Accordion>
      <M.Table aria-label="Stock">
        <M.TableHead><M.TableRow><M.TableCell><M.TableSortLabel active>Name</M.TableSortLabel></M.TableCell></M.TableRow></M.TableHead>
        <M.TableBody><M.TableRow><M.TableCell>Printer</M.TableCell></M.TableRow></M.TableBody>
      </M.Table>
      <M.Pagination count={3} />
      <M.Dialog open={open === 'dialog'} onClose={() => setOpen('')}>
        <M.DialogTitle>Delete it?</M.DialogTitle>
        <M.DialogActions><M.Button onClick={() => setOpen('')}>Confirm</M.Button></M.DialogActions>
      </M.Dialog>
    </main>
  );
}

createRoot(document.getElementById('host')).render(<Page />);
