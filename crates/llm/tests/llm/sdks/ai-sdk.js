// The AI SDK, over each protocol.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';

import { anthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { openai } from '@ai-sdk/openai';
import * as ai from 'ai';
import { z } from 'zod';

assert.match(`${process.env.OPENAI_BASE_URL} ${process.env.ANTHROPIC_BASE_URL}`, /^(http:\/\/127\.0\.0\.1:\S+ ?){2}$/);
// This provider reads no variable for its address.
const google = createGoogleGenerativeAI({ baseURL: `${process.env.GOOGLE_GEMINI_BASE_URL}/v1beta` });
const png = readFileSync(new URL('../../../src/media/picture.png', import.meta.url));
const stopWhen = ai.stepCountIs(5);
const user = (content) => ({ role: 'user', content });

const calls = {
  whole: ai.generateText,
  async streamed(request) {
    const result = ai.streamText({ ...request, onError: ({ error }) => assert.ifError(error) });
    const names = ['text', 'reasoningText', 'responseMessages', 'finalStep', 'output'].slice(0, request.output ? 5 : 4);
    return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await result[name]])));
  },
};

for (const [protocol, provider] of Object.entries({ responses: openai, chat: openai.chat, anthropic, google })) {
  const model = provider('e2e-mock-agent-1');
  for (const [manner, call] of Object.entries(calls)) {
    describe(`${protocol}, ${manner}`, () => {
      test('text', async () => {
        const { text, reasoningText } = await call({ model, prompt: 'Hello' });
        assert.equal(text, 'Hello there, 你好 👋 "friend"\nHow can I help?');
        assert.equal(reasoningText, protocol === 'chat' ? undefined : 'A greeting needs no tools.');
      });

      test('a tool loop, and a later message', async () => {
        const tools = {
          weather: { inputSchema: z.object({ city: z.string() }), execute: () => 'Sunny' },
          hotel: { inputSchema: z.object({ city: z.string(), nights: z.int() }), execute: ({ nights }) => ({ name: `Inn for ${nights}` }) },
        };
        const messages = [user('Plan 3 days in 北京')];
        const offer = await call({ model, tools, stopWhen, messages });
        assert.equal(offer.text, 'Sunny in 北京, at Inn for 3. Book it?');
        messages.push(...offer.responseMessages, user('Yes, for Ada'));
        assert.equal((await call({ model, tools, messages })).text, 'Booked 北京 for Ada');
      });

      test('a result that comes later', async () => {
        const tools = {
          analyze_visuals: { inputSchema: z.object({ question: z.string() }), execute: () => ({ summary: 'a cat' }) },
          generate_image: { inputSchema: z.object({ prompt: z.string() }) },
        };
        const messages = [user([{ type: 'text', text: 'Make a poster from this photo' }, { type: 'file', mediaType: 'image/png', data: png }])];
        const waiting = await call({ model, tools, stopWhen, messages });
        const [{ toolCallId, toolName, input }] = waiting.finalStep.toolCalls;
        assert.deepEqual(input, { prompt: 'a cat' });
        const result = { type: 'tool-result', toolCallId, toolName, output: { type: 'json', value: { asset: 7 } } };
        messages.push(...waiting.responseMessages, { role: 'tool', content: [result] });
        assert.equal((await call({ model, tools, messages })).text, 'Your poster is ready: a cat');
      });

      test('a picture from a tool', async () => {
        const picture = { type: 'file', data: { type: 'data', data: png.toString('base64') }, mediaType: 'image/png' };
        const toModelOutput = () => ({ type: 'content', value: [picture] });
        const tools = { screenshot: { inputSchema: z.object({}), execute: () => 'taken', toModelOutput } };
        assert.equal((await call({ model, tools, stopWhen, prompt: 'What is on my screen?' })).text, 'A green square');
      });

      test('structured output', async () => {
        const schema = z.object({ summary: z.string(), objects: z.int(), note: z.string().nullish() });
        const { output } = await call({ model: provider('e2e-mock-vision-1'), prompt: 'Look', output: ai.Output.object({ schema }) });
        assert.deepEqual(output, { summary: 'a red bicycle', objects: 1 });
      });
    });
  }

  test(`${protocol}: a miss is not retried`, async () => {
    const miss = ai.generateText({ model, prompt: 'Summarise Othello' });
    await assert.rejects(miss, { statusCode: 400, isRetryable: false, message: /no dialogue/ });
  });
}

for (const [name, provider] of Object.entries({ openai, google })) {
  test(`${name}: pictures and embeddings`, async () => {
    const painter = provider === google ? 'gemini-mock-image-1' : 'e2e-mock-image-1';
    const { image } = await ai.generateImage({ model: provider.image(painter), prompt: 'a cat' });
    assert.deepEqual(Buffer.from(image.uint8Array), png);
    const model = provider.embedding('e2e-mock-embedding-1');
    const { embedding } = await ai.embed({ model, value: 'red bicycle' });
    const { embeddings } = await ai.embedMany({ model, values: ['Red bicycle!', 'tax law'] });
    assert.deepEqual(embeddings.map((other) => Math.round(ai.cosineSimilarity(embedding, other)) + 0), [1, 0]);
  });
}

test('speech and transcription', async () => {
  const { audio } = await ai.generateSpeech({ model: openai.speech('e2e-mock-audio-1'), text: 'Hi' });
  assert.equal(audio.mediaType, 'audio/mpeg');
  const { text } = await ai.transcribe({ model: openai.transcription('e2e-mock-audio-1'), audio: audio.uint8Array });
  assert.equal(text, 'This is a test transcript.');
});
