// Uses the relay at argv[2] through nostr-tools, as an application would, and asserts as it goes.
import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { nip11, nip77 } from "nostr-tools";
import { finalizeEvent, generateSecretKey, getPublicKey } from "nostr-tools/pure";
import { Relay, useWebSocketImplementation } from "nostr-tools/relay";
import WebSocket from "ws";

globalThis.crypto ??= webcrypto; // Debian 12's Node.js 18 has no such global
useWebSocketImplementation(WebSocket);
const url = process.argv[2];
const relay = await Relay.connect(url);
relay.publishTimeout = relay.baseEoseTimeout = 60000;

const [alice, bob] = [generateSecretKey(), generateSecretKey()];
const sign = (key, kind, content, tags = [], created_at = 1000) =>
  finalizeEvent({ kind, content, tags, created_at }, key);
const ids = (events) => events.map((event) => event.id);

const query = (filter) =>
  new Promise((resolve, reject) => {
    const events = [];
    const subscription = relay.subscribe([filter], {
      onevent: (event) => events.push(event),
      oneose: () => (resolve(events), subscription.close()),
      onclose: (reason) => reject(new Error(reason)),
    });
  });

assert.equal((await nip11.fetchRelayInformation(url)).name, "Roost");

const notes = ["École d'été", "今日の写真です", 'a&b<c>/ñ🍕\u001b "\n'].map((text, n) =>
  sign(alice, 1, text, [], 1000 - n),
);
await Promise.all(notes.map((note) => relay.publish(note)));
await assert.rejects(relay.publish({ ...notes[0], content: "forged" }), /invalid: /);

const own = { authors: [getPublicKey(alice)] };
assert.deepEqual(ids(await query(own)), ids(notes));
assert.equal(await relay.count([own], {}), 3);
assert.deepEqual(ids(await query({ search: "ecole" })), [notes[0].id]);

const like = sign(bob, 7, "+", [["e", notes[0].id]]);
const live = await new Promise((resolve) =>
  relay.subscribe([{ "#e": [notes[0].id] }], { onevent: resolve, oneose: () => relay.publish(like) }),
);
assert.equal(live.id, like.id);

const message = sign(alice, 4, "secret", [["p", getPublicKey(bob)]]);
await relay.publish(message);
await assert.rejects(query({ kinds: [4] }), /auth-required: /);
await relay.auth(async (template) => finalizeEvent(template, bob));
assert.deepEqual(ids(await query({ kinds: [4] })), [message.id]);

// The test has stored these; we know most of them, and one that the relay lacks.
const stored = JSON.parse(process.argv[3]);
const storage = new nip77.NegentropyStorageVector();
const [have, need] = [[], []];
stored.slice(5).forEach(([time, id]) => storage.insert(time, id));
storage.insert(7, "ab".repeat(32));
storage.seal();
const failure = await new Promise((onclose) =>
  new nip77.NegentropySync(relay, storage, { kinds: [9] }, {
    onhave: (id) => have.push(id),
    onneed: (id) => need.push(id),
    onclose,
  }).start(),
);
assert.equal(failure, undefined);
assert.deepEqual(have, ["ab".repeat(32)]);
assert.deepEqual(need.sort(), stored.slice(0, 5).map(([, id]) => id).sort());

console.log("done");
process.exit(0);
