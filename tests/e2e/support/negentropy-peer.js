// nostr-tools' side of a NIP-77 exchange, with the same input and output as negentropy-probe.
import { createInterface } from "node:readline";
import { nip77 } from "nostr-tools";

const [role, frameLimit] = process.argv.slice(2);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const read = async () => JSON.parse((await lines.next()).value ?? "null");
const say = (...message) => console.log(JSON.stringify(message));

const storage = new nip77.NegentropyStorageVector();
for (const [createdAt, id] of await read()) storage.insert(createdAt, id);
storage.seal();
const negentropy = new nip77.Negentropy(storage, Number(frameLimit));

async function playClient() {
  const need = [], have = [];
  say("NEG-OPEN", "n", {}, negentropy.initiate());
  for (;;) {
    const reply = negentropy.reconcile((await read())[2], id => have.push(id), id => need.push(id));
    if (reply === null) return say("DONE", need, have);
    say("NEG-MSG", "n", reply);
  }
}

// nostr-tools has only the client's role. The relay's differs in that a list of ids settles nothing,
// so this walks the ranges and leaves bounds, fingerprints and splitting to the library.
function answer(hex) {
  const bytes = [...Buffer.from(hex, "hex").subarray(1)];
  const input = { shift: () => bytes.shift(), shiftN: n => Uint8Array.from(bytes.splice(0, n)) };
  Object.defineProperty(input, "length", { get: () => bytes.length });
  const parts = [Uint8Array.of(0x61)];
  const output = { extend: part => parts.push(Uint8Array.from(part.unwrap?.() ?? part)) };

  negentropy.lastTimestampIn = negentropy.lastTimestampOut = 0;
  for (let lower = 0; bytes.length > 0; ) {
    const bound = negentropy.decodeBound(input);
    const mode = input.shift();
    const upper = storage.findLowerBound(lower, storage.size(), bound);
    const payload = input.shiftN([0, 16][mode] ?? 32 * input.shift());
    if (mode === 0 || (mode === 1 && !Buffer.compare(payload, storage.fingerprint(lower, upper)))) {
      output.extend(negentropy.encodeBound(bound));
      output.extend([0]);
    } else {
      negentropy.splitRange(lower, upper, bound, output);
    }
    lower = upper;
  }
  return Buffer.concat(parts).toString("hex");
}

async function playRelay() {
  for (let message; (message = await read()); ) say("NEG-MSG", message[1], answer(message.at(-1)));
}

await (role === "client" ? playClient() : playRelay());
process.stdin.destroy();
