import { Page } from '@playwright/test';

export enum Button {
  Left = 'left',
}

export class Board {
  constructor(private readonly page: Page) {}

  async draw(length: number): Promise<void> {
    const { x, y } = (await this.page.locator('canvas').boundingBox())!;
    await this.page.mouse.move(x + 10, y + 10);
    await this.page.mouse.down({ button: Button.Left });
    await this.page.mouse.move(x + 10 + length, y + 10);
    await this.page.mouse.up();
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole('button', { name }).click();
  }
}
