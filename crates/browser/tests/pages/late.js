document.querySelector('#late').addEventListener('click', () => window.log('late'));
