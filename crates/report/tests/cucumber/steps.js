// The steps and hooks of shop.feature.
import { After, Before, When } from '@cucumber/cucumber';

const fail = (message) => {
  throw new Error(message);
};

When('it works', () => {});
When('it breaks', () => fail('the card was \x1b[31mdeclined\x1b[39m'));
When('it is pending', () => 'pending');
When('the rest is skipped', () => 'skipped');
When('two definitions match', () => {});
When(/^two definitions/, () => {});

let tries = 0;
When('it works the second time', () => ++tries > 1 || fail('this is the first try'));

When('evidence is attached', function () {
  this.log('paying with card 4242');
  this.attach(Buffer.from('{"token":"abc"}'), 'application/json');
  this.attach(Buffer.from('\x89PNG', 'latin1'), 'image/png');
  this.attach(Buffer.from('PK\xff', 'latin1'), { mediaType: 'application/zip', fileName: 'trace.zip' });
});

Before({ tags: '@broken-before', name: 'open the shop' }, () => fail('no key'));
After('@broken-after', () => fail('the till would not close'));
