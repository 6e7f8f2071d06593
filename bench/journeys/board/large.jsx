// Board on Material UI, in a bundle that also holds what a larger app's other pages would need.
import * as material from '@mui/material';
import * as models from 'ai';
import * as codemirror from 'codemirror';
import * as lexical from 'lexical';
import * as prosemirror from 'prosemirror-view';
import * as radix from 'radix-ui';
import { start } from './app.jsx';

Object.assign(globalThis, { libraries: [material, models, codemirror, lexical, prosemirror, radix] });

const { Button, Checkbox, FormControlLabel, Table, TableCell, TableRow, TextField } = material;
start({
  Button: (props) => <Button variant="contained" {...props} />,
  Field: TextField,
  Choice: (props) => <TextField select slotProps={{ select: { native: true } }} {...props} />,
  Checkbox: ({ label, ...props }) => <FormControlLabel label={label} control={<Checkbox {...props} />} />,
  Table,
  Row: TableRow,
  Cell: TableCell,
});
