// Added to a worker's script. Its exceptions reach the page by themselves, but its unhandled rejections do not.

addEventListener('unhandledrejection', ({ reason }) => {
  const id = `worker ${Math.random()}`;
  const tiding = { id, key: id, tell: 'error', message: String(reason), stack: String(reason?.stack ?? '') };
  fetch('/.greenroom/tell', { method: 'POST', body: JSON.stringify([tiding]) }).catch(() => {});
});
