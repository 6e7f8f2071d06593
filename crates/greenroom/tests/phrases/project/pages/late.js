document.querySelector('button').onclick = () => window.log('handled');
