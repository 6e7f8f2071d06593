// Shows all that has happened, so that a second click would show too.
window.log = (entry) => {
  const output = document.querySelector('output') ?? document.body.appendChild(document.createElement('output'));
  output.value = `${output.value} ${entry}`.trim();
};
