// Board on React alone.
import { start } from './app.jsx';

start({
  Button: (props) => <button {...props} />,
  Field: ({ label, ...props }) => <label>{label} <input {...props} /></label>,
  Choice: ({ label, ...props }) => <select aria-label={label} {...props} />,
  Checkbox: ({ label, ...props }) => <label><input type="checkbox" {...props} /> {label}</label>,
  Table: (props) => <table {...props} />,
  Row: (props) => <tr {...props} />,
  Cell: (props) => <td {...props} />,
});
