// Lists what the page has been through, for the tests to read.
window.log = (text) => {
  const list = document.querySelector('#log') ?? document.body.appendChild(Object.assign(document.createElement('output'), { id: 'log' }));
  list.value = `${list.value} ${text}`.trim();
};
